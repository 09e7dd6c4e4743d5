// Props and state as small JSON. It runs no getter, and holds nothing that was typed into a secret field.

import { microtask } from "../core/native";
import { describe } from "../dom/describe";
import { isSecretField } from "../dom/secrets";
import { clip } from "../dom/text";
import { rootsBelow } from "../dom/tree";

const DEPTH = 3;
const ENTRIES = 10;
const VALUES = 40;
/** Long enough for the hub to recognise a token, which it must do before it cuts the text. */
const TEXT_LENGTH = 2000;

export type Preview = (value: unknown) => unknown;

let secrets: string[] | undefined;

/** The fields are looked up once for all the values that are previewed together. */
function isSecret(text: string): boolean {
  if (!secrets) {
    microtask(() => {
      secrets = undefined;
    });
    secrets = [document, ...rootsBelow(document)]
      .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")])
      .filter((field) => field.value && isSecretField(field))
      .map((field) => field.value);
  }
  // State that lags a keystroke behind its field holds the start of the secret.
  const overlaps = (secret: string): boolean => text.includes(secret) || secret.startsWith(text);
  return secrets.some((secret) => text === secret || (text.length > 3 && secret.length > 3 && overlaps(secret)));
}

export function preview(root: unknown): unknown {
  let room = VALUES;
  const visit = (value: unknown, depth: number): unknown => {
    room--;
    if (typeof value === "string") return isSecret(value) ? "[secret field]" : clip(value, TEXT_LENGTH);
    if (typeof value === "function") return "fn";
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
    if (typeof value !== "object" || value instanceof Date) return String(value);
    if (value instanceof Element) return describe(value);
    if (Object.hasOwn(value, "$$typeof")) return "<…>";
    if ("then" in value) return "Promise";
    const isList = Array.isArray(value) || value instanceof Map || value instanceof Set;
    if (depth === DEPTH || room < 0) return isList ? "[…]" : "{…}";
    if (isList) {
      const items: unknown[] = [];
      for (const item of value) if (items.push(visit(item, depth + 1)) === ENTRIES) break;
      const size = Array.isArray(value) ? value.length : value.size;
      return size > ENTRIES ? [...items, `${size} in all`] : items;
    }
    const keys = Object.keys(value);
    const entries = keys.slice(0, ENTRIES).map((key) => {
      const property = Object.getOwnPropertyDescriptor(value, key);
      return [clip(key, 60), property?.get ? "getter" : visit(property?.value, depth + 1)];
    });
    return Object.fromEntries(keys.length > ENTRIES ? [...entries, ["…", `${keys.length} in all`]] : entries);
  };
  return visit(root, 0);
}
