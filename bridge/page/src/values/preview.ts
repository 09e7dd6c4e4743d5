// Props and state as small JSON. It runs no getter, and holds nothing that was typed into a secret field.

import { isObject } from "../core/inspect";
import { microtask } from "../core/native";
import { describe } from "../dom/describe";
import { isSecretField } from "../dom/secrets";
import { clip } from "../dom/text";
import { rootsBelow } from "../dom/tree";
import { type Format, serialize } from "./serialize";

/** Long enough for the hub to recognise a token, which it must do before it cuts the text. */
const TEXT_LENGTH = 2000;

const BRIEF: Format = {
  depth: 4,
  items: 10,
  values: 40,
  characters: Infinity,
  namesClasses: false,
  substitute,
  collapsed: (className) => (/^(Array|Map|Set)$/.test(className) ? "[…]" : "{…}"),
  rest: (total) => `${total} in all`,
};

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

function substitute(value: unknown): unknown {
  if (typeof value === "string") return isSecret(value) ? "[secret field]" : clip(value, TEXT_LENGTH);
  if (typeof value === "function") return "fn";
  if (!isObject(value)) return value;
  if (value instanceof Element) return describe(value);
  if (Object.hasOwn(value, "$$typeof")) return "<…>";
  return "then" in value ? "Promise" : value;
}

export function preview(value: unknown): unknown {
  return serialize([value], BRIEF)[0];
}
