import { microtask } from "../core/native";

/** Remembers results only until the running script ends, since the page may then change. */
export function memoForNow<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.size === 0) microtask(() => known.clear());
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
