// Turns any value into bounded, readable JSON data.

import { BODY_CHARACTERS, cap } from "../core/cap";
import { classesOf, isObject, peek } from "../core/inspect";
import { describe } from "../dom/describe";

const NESTED_CHARACTERS = 2000;
const TOP_CHARACTERS = 9000;

/** How much of a value is kept, and how it is written. */
export interface Format {
  depth: number;
  /** Of each list or object. */
  items: number;
  /** Objects met after this many values are not entered. */
  values: number;
  characters: number;
  namesClasses: boolean;
  /** What to write in a value's place. */
  substitute(value: unknown): unknown;
  /** Stands for an object that is not entered. */
  collapsed(className: string): string;
  /** Stands for the items after the first `shown`. */
  rest(total: number, shown: number, inList: boolean): string;
}

/** For what the app logs or sends, and what `evaluate` returns. */
const DETAILED: Format = {
  depth: 6,
  items: 100,
  values: Infinity,
  characters: BODY_CHARACTERS,
  namesClasses: true,
  substitute: (value) => value,
  collapsed: (className) => `[${className}]`,
  rest: (total, shown, inList) => `${inList ? "…" : ""}${total - shown} more`,
};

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

/** A ref may hold a store, and a store refs. A cycle of them ends here. */
const MAX_WRAPPERS = 4;

let unwrap = (value: object): unknown => value;

/** `dataOf` gives the app's data inside a library's object, and any other object as it is. */
export function unwrapWith(dataOf: typeof unwrap): void {
  unwrap = dataOf;
}

function readable(given: unknown, format: Format): unknown {
  try {
    let value = given;
    for (let wrappers = 0; isObject(value) && wrappers < MAX_WRAPPERS; wrappers++) {
      const data = unwrap(value);
      if (data === value) break;
      value = data;
    }
    return format.substitute(value);
  } catch {
    return "[Unreadable]";
  }
}

/** Like "TypeError: x is not a function". */
export function errorText(error: unknown): string {
  const parts = [peek(error, "name"), peek(error, "message")].filter((part) => part && typeof part === "string");
  return cap(parts.join(": "), TOP_CHARACTERS);
}

/** Serialises values that share one size limit. */
export function serialize(values: unknown[], format: Format = DETAILED): unknown[] {
  let room = format.characters;
  let visited = 0;
  const ancestors: object[] = [];

  function any(given: unknown): unknown {
    const value = readable(given, format);
    room -= 8;
    visited++;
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
    if (ancestors.length > format.depth || visited > format.values) return format.collapsed(name);
    if (Array.isArray(value)) return list(peek(value, "length") as number, (index) => own(value, index));
    if (classes.includes("Error")) {
      const extras = new Set([...Object.keys(value), "cause", "errors"].filter((key) => Object.hasOwn(value, key)));
      for (const key of ["name", "message", "stack"]) extras.delete(key);
      const error = errorText(value);
      room -= error.length;
      return extras.size ? fields({ error }, [...extras], (key) => own(value, key)) : error;
    }
    const collection = COLLECTIONS.find((known) => classes.includes(known));
    if (collection) return format.namesClasses ? { [name]: contents(value, collection) } : contents(value, collection);
    const shown = SHOWN[classes.find((known) => Object.hasOwn(SHOWN, known)) ?? ""];
    const keys = shown?.filter((key) => (peek(value, key) ?? null) !== null) ?? Object.keys(value);
    const content = fields({}, keys, (key) => (shown ? any(peek(value, key)) : own(value, key)));
    if (name === "Object" || !name || !format.namesClasses) return content;
    return keys.length ? { [name]: content } : `[${name}]`;
  }

  function contents(value: object, collection: (typeof COLLECTIONS)[number]): unknown[] {
    // The collection's own `entries` may be the app's code.
    const entries: Iterable<[unknown, unknown]> = Reflect.apply(window[collection].prototype.entries, value, []);
    const first: unknown[] = [];
    for (const entry of entries) {
      if (first.push(collection === "Set" || collection === "NodeList" ? entry[1] : entry) > format.items) break;
    }
    return list((peek(value, "size") ?? peek(value, "length") ?? first.length) as number, (index) => any(first[index]));
  }

  function own(owner: object, key: PropertyKey): unknown {
    const property = Object.getOwnPropertyDescriptor(owner, key);
    return any(property?.get ? "[Getter]" : property?.value);
  }

  function list(length: number, item: (index: number) => unknown): unknown[] {
    const items: unknown[] = [];
    while (items.length < Math.min(length, format.items) && room > 0) items.push(item(items.length));
    if (items.length < length) items.push(format.rest(length, items.length, true));
    return items;
  }

  function fields(start: object, keys: string[], field: (key: string) => unknown): object {
    // With no prototype, "__proto__" is a key like any other.
    const result = Object.assign(Object.create(null), start);
    for (const [index, key] of keys.entries()) {
      if (index === format.items || room <= 0) {
        result["…"] = format.rest(keys.length, index, false);
        break;
      }
      room -= key.length;
      result[cap(key, 200)] = field(key);
    }
    return result;
  }

  return list(values.length, (index) => any(values[index]));
}
