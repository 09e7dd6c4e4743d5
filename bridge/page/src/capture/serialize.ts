// Turns any value into bounded, readable JSON data.

import { describe } from "../dom/describe";
import { BODY_CHARACTERS, cap } from "./cap";
import { classesOf, isObject, peek } from "./inspect";

const MAX_DEPTH = 6;
const MAX_ITEMS = 100;
const NESTED_CHARACTERS = 2000;
const TOP_CHARACTERS = 9000;

/** What is worth showing of browser objects, which have no properties of their own. */
const SHOWN: Record<string, string[]> = {
  Event: ["type", "target", "key", "data", "detail", "message"],
  Response: ["status", "url"],
  Request: ["method", "url"],
  XMLHttpRequest: ["status", "responseURL"],
  URL: ["href"],
  Location: ["href"],
  Blob: ["name", "type", "size"],
  DOMRectReadOnly: ["x", "y", "width", "height"],
  ArrayBuffer: ["byteLength"],
  TypedArray: ["length"],
  Node: ["nodeName", "nodeValue"],
  Window: [],
  String: ["length"],
};

/** Browser classes whose `entries` lists their content. */
const COLLECTIONS = ["Map", "Set", "Headers", "FormData", "URLSearchParams", "NodeList"] as const;

/** Like "TypeError: x is not a function". */
export function errorText(error: unknown): string {
  const parts = [peek(error, "name"), peek(error, "message")].filter((part) => part && typeof part === "string");
  return cap(parts.join(": "), TOP_CHARACTERS);
}

/** Serialises values that share one size limit. */
export function serialize(values: unknown[]): unknown[] {
  let room = BODY_CHARACTERS;
  const ancestors: object[] = [];

  function any(value: unknown): unknown {
    room -= 8;
    if (typeof value === "string") {
      const text = cap(value, Math.max(200, Math.min(room, ancestors.length ? NESTED_CHARACTERS : TOP_CHARACTERS)));
      room -= text.length;
      return text;
    }
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
    if (typeof value === "bigint") return any(`${value}n`);
    if (!isObject(value) && typeof value !== "function") return any(String(value));
    if (ancestors.includes(value)) return "[Circular]";
    ancestors.push(value);
    try {
      return object(value);
    } catch {
      return "[Unreadable]";
    } finally {
      ancestors.pop();
    }
  }

  function object(value: object): unknown {
    if (typeof value === "function") return any(`[Function ${peek(value, "name") || "anonymous"}]`);
    const classes = classesOf(value);
    const [name = "Object"] = classes;
    if (classes.includes("Element")) return any(`<${describe(value as Element)}>`);
    if (classes.includes("Date")) return new Date(Date.prototype.getTime.call(value)).toJSON() ?? "Invalid Date";
    if (classes.includes("RegExp")) return any(`/${peek(value, "source")}/${peek(value, "flags")}`);
    if (ancestors.length > MAX_DEPTH) return `[${name}]`;
    if (Array.isArray(value)) return list(peek(value, "length") as number, (index) => own(value, index));
    if (classes.includes("Error")) {
      const extras = new Set([...Object.keys(value), "cause", "errors"].filter((key) => Object.hasOwn(value, key)));
      for (const key of ["name", "message", "stack"]) extras.delete(key);
      const error = errorText(value);
      room -= error.length;
      return extras.size ? fields({ error }, [...extras], (key) => own(value, key)) : error;
    }
    const collection = COLLECTIONS.find((known) => classes.includes(known));
    if (collection) return { [name]: contents(value, collection) };
    const shown = SHOWN[classes.find((known) => Object.hasOwn(SHOWN, known)) ?? ""];
    const keys = shown?.filter((key) => (peek(value, key) ?? null) !== null) ?? Object.keys(value);
    const content = fields({}, keys, (key) => (shown ? any(peek(value, key)) : own(value, key)));
    if (name === "Object" || !name) return content;
    return keys.length ? { [name]: content } : `[${name}]`;
  }

  function contents(value: object, collection: (typeof COLLECTIONS)[number]): unknown[] {
    // A reactive proxy of a Map is no Map to the browser, and gives its entries only through its own code.
    const entries: Iterable<[unknown, unknown]> = Reflect.apply(window[collection].prototype.entries, value, []);
    const first: unknown[] = [];
    for (const entry of entries) {
      if (first.push(collection === "Set" || collection === "NodeList" ? entry[1] : entry) > MAX_ITEMS) break;
    }
    return list((peek(value, "size") ?? peek(value, "length") ?? first.length) as number, (index) => any(first[index]));
  }

  function own(owner: object, key: PropertyKey): unknown {
    const property = Object.getOwnPropertyDescriptor(owner, key);
    return any(property?.get ? "[Getter]" : property?.value);
  }

  function list(length: number, item: (index: number) => unknown): unknown[] {
    const items: unknown[] = [];
    while (items.length < Math.min(length, MAX_ITEMS) && room > 0) items.push(item(items.length));
    if (items.length < length) items.push(`…${length - items.length} more`);
    return items;
  }

  function fields(start: object, keys: string[], field: (key: string) => unknown): object {
    // With no prototype, "__proto__" is a key like any other.
    const result = Object.assign(Object.create(null), start);
    for (const [index, key] of keys.entries()) {
      if (index === MAX_ITEMS || room <= 0) {
        result["…"] = `${keys.length - index} more`;
        break;
      }
      room -= key.length;
      result[cap(key, 200)] = field(key);
    }
    return result;
  }

  return list(values.length, (index) => any(values[index]));
}
