// The promises that an action's code waits on. No script can wrap `import()`, but both `await` and `then` read the
// `constructor` of their promise (https://tc39.es/ecma262/#sec-promise-resolve), so a getter sees them all. That also
// covers every browser API that returns a promise. The getter is there only while an action is watched.

import { hubUrl } from "../../core/address";
import { microtasks } from "../../core/turns";
import { isRepeating, liveCause } from "../causes";
import { replaceProperty, type Undo } from "../patches";
import type { Work } from "../work";

/** Between two quiet moments. The outermost promises come first, and they outlast the rest. */
const MAX_NOTED = 3000;
/** Code that has waited in one place this often is a loop. */
const MAX_WAITS_IN_ONE_PLACE = 4;
const STACK_FRAMES = 6;
const EMPTY_FUNCTION = /^[^{]*\{\s*(\/\/.*\s*|\/\*.*\*\/\s*)*\}$/;
/** WebKit's streams wait on promises of their own, which never settle for a body that is read in another way. */
const WEBKIT_INTERNAL = /Stream\w*@\[native code]/;

interface Wait {
  /** Its stack is formatted only when read. */
  site: Error;
  repeats: boolean;
}

/** zone.js replaces the global. */
const NativePromise = (async () => {})().constructor as PromiseConstructor;
const { prototype } = NativePromise;
const V8Error = Error as { stackTraceLimit?: number };

export class PromiseWatch {
  private noted = new Map<Promise<unknown>, Wait>();
  private readonly waitsByPlace = new Map<string | undefined, number>();
  private isIgnoring = false;

  constructor(private readonly work: Work) {}

  install(): Undo[] {
    const found = prototype.constructor;
    const getter = new Proxy(() => {}, {
      apply: (_, promise) => {
        this.note(promise);
        return found;
      },
    });
    function setter(this: object, value: unknown): void {
      Reflect.defineProperty(this, "constructor", { value, writable: true, enumerable: true, configurable: true });
    }
    const catcher = new Proxy(prototype.catch, {
      apply: (original, promise, args) => {
        // Libraries silence promises that may never settle.
        if (typeof args[0] === "function" && !EMPTY_FUNCTION.test(Function.prototype.toString.call(args[0]))) {
          this.note(promise);
        }
        return this.ignoring(() => Reflect.apply(original, promise, args));
      },
    });
    // `resolve` reads the constructor without waiting, and nobody waits for the losers of a race.
    const statics = (["resolve", "race", "any"] as const).map((name) => {
      const value = new Proxy(NativePromise[name], {
        apply: (original, self, args) => this.ignoring(() => Reflect.apply(original, self, args)),
      });
      return replaceProperty(NativePromise, name, { value });
    });
    return [
      ...statics,
      replaceProperty(prototype, "catch", { value: catcher }),
      replaceProperty(prototype, "constructor", { get: getter, set: setter }),
    ];
  }

  /** Adds a job for each noted promise that has not settled. To be called in a quiet moment. */
  async followUnsettled(): Promise<void> {
    const unsettled = this.noted;
    this.noted = new Map();
    const endings = new Map<Promise<unknown>, () => void>();
    const follow = async (promise: Promise<unknown>): Promise<void> => {
      try {
        // The app handles this promise already, so this hides no rejection.
        await promise;
      } catch {}
      unsettled.delete(promise);
      endings.get(promise)?.();
    };
    this.ignoring(() => [...unsettled.keys()].forEach(follow));
    await microtasks();

    const places = new Set<string | undefined>();
    for (const [promise, { site, repeats }] of unsettled) {
      const place = site.stack;
      if (isOwnWait(String(place)) || WEBKIT_INTERNAL.test(String(place))) continue;
      places.add(place);
      const loops = repeats || (this.waitsByPlace.get(place) ?? 0) >= MAX_WAITS_IN_ONE_PLACE;
      const label = "a promise that the page awaits, such as an import()";
      endings.set(promise, this.work.begin({ label, kind: "promise", outlook: loops ? "background" : "uncertain" }));
    }
    for (const place of places) this.waitsByPlace.set(place, (this.waitsByPlace.get(place) ?? 0) + 1);
  }

  private note(promise: Promise<unknown>): void {
    if (this.isIgnoring || this.noted.size >= MAX_NOTED || this.noted.has(promise)) return;
    // Thenables may inherit from the prototype, and awaiting one would run its code.
    if (Object.getPrototypeOf(promise) !== prototype || liveCause() !== this.work) return;
    const limit = V8Error.stackTraceLimit;
    if (limit !== undefined) V8Error.stackTraceLimit = STACK_FRAMES;
    this.noted.set(promise, { site: new Error(), repeats: isRepeating() });
    if (limit !== undefined) V8Error.stackTraceLimit = limit;
  }

  private ignoring<T>(call: () => T): T {
    const before = this.isIgnoring;
    this.isIgnoring = true;
    try {
      return call();
    } finally {
      this.isIgnoring = before;
    }
  }
}

/** Whether Tabwire's code is what waits. The first two frames are `note` and its caller. */
function isOwnWait(stack: string): boolean {
  const frames = stack.replace(/^Error.*\n/, "").split("\n");
  const scriptOf = (frame = ""): string | undefined => /([^\s(@]+):\d+:\d+\)?$/.exec(frame)?.[1];
  // WebKit drops the frame of a listener that ends in a call, so Tabwire's own can come next.
  const waiter = scriptOf(frames.slice(2).find((frame) => scriptOf(frame) || /^(dispatchEvent|click)@/.test(frame)));
  return waiter !== undefined && (waiter === scriptOf(frames[0]) || waiter.startsWith(`${hubUrl}/tabwire`));
}
