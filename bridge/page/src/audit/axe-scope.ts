// Evaluated ahead of axe-core. In that library alone, the build puts these exports in place of the globals.

/** axe-core would register itself with the app's AMD loader. */
export const define = undefined;

/** axe-core ends each rule on a timer of no length, which a hidden tab holds back for up to a minute. */
export function setTimeout(callback: () => void, delay = 0): number {
  if (delay > 0) return window.setTimeout(callback, delay);
  queueMicrotask(callback);
  return 0;
}

const overwritten = (
  [
    [window, "axe"],
    [window, "__core-js_shared__"],
    [document, "elementsFromPoint"],
  ] as const
).map(([owner, name]) => ({ owner, name, before: Object.getOwnPropertyDescriptor(owner, name) }));

/** Undoes what axe-core writes as it loads, such as `window.axe`, which may be the app's own copy. */
export function restoreGlobals(): void {
  for (const { owner, name, before } of overwritten) {
    if (before) Object.defineProperty(owner, name, before);
    else Reflect.deleteProperty(owner, name);
  }
}
