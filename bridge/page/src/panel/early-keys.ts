// When the page reloads while the user is writing, their next keys come before the panel does.

import { setTimer } from "../core/native";

/** After this, a panel that has not loaded no longer blocks the keyboard. */
const LONGEST_HOLD_MS = 5000;

let keys: KeyboardEvent[] | undefined;
let isHolding = false;

export function holdEarlyKeys(): void {
  keys = [];
  isHolding = true;
  setTimer(() => (isHolding = false), LONGEST_HOLD_MS);
}

export function interceptEarlyKey(event: Event): void {
  if (!isHolding || !event.isTrusted) return;
  if (event.type === "pointerdown") takeEarlyKeys();
  const key = event as KeyboardEvent;
  if (!event.type.startsWith("key") || isBrowserShortcut(key)) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (event.type === "keydown") keys?.push(key);
}

/** Nothing if the user was not writing, or has turned to the app since. */
export function takeEarlyKeys(): KeyboardEvent[] | undefined {
  const taken = keys;
  keys = undefined;
  isHolding = false;
  return taken;
}

/** Control with Alt is how some systems report AltGr, which types characters. */
export function isBrowserShortcut({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return (ctrlKey && !altKey) || metaKey || /^F\d/.test(key);
}
