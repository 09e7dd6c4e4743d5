// Ways to stand beside the browser's functions that the app cannot tell from the originals.

import { quietly } from "../core/native";

/** The browser checks the arguments, so a wrapper takes whatever the app passed. */
export type Around<Self> = (proceed: () => unknown, self: Self, args: unknown[]) => unknown;

/** Replaces a method by a proxy, which keeps its name, length and source text. `proceed` makes the app's own call. */
export function wrap<Self>(owner: Self, name: keyof Self, around: Around<Self>): void {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  owner[name] = new Proxy(original, {
    apply: (target, self, args) => around(() => Reflect.apply(target, self, args), self, args),
  });
}

/** Tells `listener` of each call that did not throw. */
export function after<Self>(
  owner: Self,
  name: keyof Self,
  listener: (self: Self, args: unknown[], result: unknown) => void,
): void {
  wrap(owner, name, (proceed, self, args) => {
    const result = proceed();
    quietly(() => listener(self, args, result));
    return result;
  });
}

/** Hears an event on its way down, before the app can stop it. */
export function listen<E extends Event>(target: EventTarget, type: string, listener: (event: E) => void): void {
  target.addEventListener(type, (event) => quietly(() => listener(event as E)), { capture: true, passive: true });
}
