// Wrappers for the browser's functions that the app cannot tell from the originals.

import { now, quietly, type Realm } from "./native";
import { removeOwnFrames } from "./stack";

const JUST_NOW_MS = 100;

/** The browser checks the arguments, so a wrapper takes whatever the app passed. */
export type Around<Self> = (proceed: () => unknown, self: Self, args: unknown[]) => unknown;

let lastThrown: { error: unknown; ts: number } | undefined;

/** Makes a call of the app's. */
export function relay<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    lastThrown = { error, ts: now() };
    quietly(() => removeOwnFrames(error));
    throw error;
  }
}

/** Left uncaught, what a relayed call threw reaches listeners as "Script error.", if this script has another origin. */
export function justThrown(): unknown {
  return lastThrown && now() - lastThrown.ts < JUST_NOW_MS ? lastThrown.error : undefined;
}

/** Replaces a method by a proxy, which keeps its name, length and source text. `proceed` makes the app's own call. */
export function wrap<Self>(owner: Self, name: keyof Self, around: Around<Self>): void {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  owner[name] = new Proxy(original, {
    apply: (target, self, args) => around(() => relay(() => Reflect.apply(target, self, args)), self, args),
  });
}

/** Calls `listener` after each call that did not throw. */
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

/** Tells `listener` of each new instance of a browser's class. The class keeps its identity, and can be extended. */
export function afterConstruct<Name extends "WebSocket" | "EventSource" | "Worker" | "SharedWorker">(
  realm: Realm,
  name: Name,
  listener: (instance: InstanceType<Realm[Name]>, args: unknown[]) => void,
): void {
  const original = realm[name];
  if (!original) return;
  realm[name] = original.prototype.constructor = new Proxy(original, {
    construct(target, args, subclass) {
      const instance = relay(() => Reflect.construct(target, args, subclass));
      quietly(() => listener(instance, args));
      return instance;
    },
  });
}

/** Listens in the capture phase, before the app can stop it. */
export function listen<E extends Event>(target: EventTarget, type: string, listener: (event: E) => void): void {
  target.addEventListener(type, (event) => quietly(() => listener(event as E)), { capture: true, passive: true });
}
