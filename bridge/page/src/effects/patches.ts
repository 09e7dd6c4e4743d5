// Changes to the browser's objects that last only while an action is watched.

export type Undo = () => void;

/** The undo leaves alone what the app has put there since. */
export function replaceProperty(owner: object, name: string, replacement: PropertyDescriptor): Undo {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  if (!original || !Reflect.defineProperty(owner, name, replacement)) return () => {};
  return () => {
    const present = Object.getOwnPropertyDescriptor(owner, name);
    const isUntouched = replacement.set ? present?.set === replacement.set : present?.value === replacement.value;
    if (isUntouched) Reflect.defineProperty(owner, name, original);
  };
}

/** The prototype of a class that not every browser has. */
export function prototypeOf(realm: Window, className: string): Record<string, unknown> {
  return (realm as unknown as Record<string, { prototype: Record<string, unknown> }>)[className]?.prototype ?? {};
}
