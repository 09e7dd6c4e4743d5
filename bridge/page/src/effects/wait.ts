// Waits until an element or a text shows, or is gone.

import type { Condition } from "@wire/acting";
import { clearTimer, NativeMutationObserver, now, setTimer } from "../core/native";
import { turn } from "../core/turns";
import { findAll } from "../dom/find";
import { collapse } from "../dom/text";
import { hidingOf } from "../dom/visibility";
import { allRoots, observe } from "./changes";
import { textIn } from "./labels";

/** Catches what shows with no mutation: a finished transition, a loaded stylesheet or frame, a new shadow root. */
const RECHECK_MS = 100;

export function holds({ selector, text, gone }: Condition): boolean {
  // Where elements meet, the page may or may not draw a space.
  const squeezed = (words: string): string => collapse(words).replaceAll(" ", "").toLowerCase();
  const shows = (element: Element): boolean =>
    (!selector || !hidingOf(element)) && (!text || squeezed(textIn(element, Infinity)).includes(squeezed(text)));
  return (selector ? matches(selector, gone) : [document.documentElement]).some(shows) !== gone;
}

function matches(selector: string, gone: boolean): Element[] {
  try {
    return findAll(selector);
  } catch (error) {
    // A stale ref is how a ref's element is gone.
    if (gone && /^\s*@e\d+\s*$/.test(selector)) return [];
    throw error;
  }
}

/** False once the time is up. */
export async function waitFor(condition: Condition, expires: number): Promise<boolean> {
  while (!holds(condition)) {
    if (now() >= expires) return false;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        observer.disconnect();
        clearTimer(timer);
        resolve();
      };
      const observer = new NativeMutationObserver(wake);
      const timer = setTimer(wake, RECHECK_MS);
      observe(observer, allRoots());
    });
    await turn();
  }
  return true;
}
