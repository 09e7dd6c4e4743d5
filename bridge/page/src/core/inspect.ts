// Looks at the app's values without running the app's code. They may come from a frame, so `instanceof` is no use.

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const sourceOf = Function.prototype.toString;
/** A proxy can make a prototype chain endless. */
const MAX_ANCESTORS = 16;

const classNames = new WeakMap<object, string[]>();

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Reads a property, unless that would run a getter that is not the browser's own. */
export function peek(value: unknown, key: PropertyKey): unknown {
  let owner = value;
  for (let depth = 0; owner && depth < MAX_ANCESTORS; depth++, owner = getPrototypeOf(owner)) {
    const property = getOwnPropertyDescriptor(owner, key);
    if (!property) continue;
    const { get } = property;
    if (!get) return property.value;
    return !get.name.startsWith("bound ") && /\[native code]\s*}$/.test(sourceOf.call(get))
      ? get.call(value)
      : undefined;
  }
  return undefined;
}

/** The names of a value's class and of the classes that it extends. */
export function classesOf(value: unknown): string[] {
  const prototype = isObject(value) && getPrototypeOf(value);
  if (!prototype) return [];
  let names = classNames.get(prototype);
  if (!names) {
    names = [];
    for (let at = prototype; at && names.length < MAX_ANCESTORS; at = getPrototypeOf(at)) {
      const name = peek(peek(at, "constructor"), "name");
      names.push(typeof name === "string" ? name.slice(0, 100) : "");
    }
    classNames.set(prototype, names);
  }
  return names;
}

export function isA(value: unknown, className: string): boolean {
  return classesOf(value).includes(className);
}
