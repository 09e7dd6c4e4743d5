// Waits until an element or a text shows or is gone, or until the app has hydrated.

import type { Condition } from "@wire/acting";
import { clearTimer, NativeMutationObserver, now, setTimer } from "../core/native";
import { redacted } from "../core/redacted-text";
import { turn } from "../core/turns";
import { findAll } from "../dom/find";
import { collapse } from "../dom/text";
import { hidingOf } from "../dom/visibility";
import { hydratingFramework } from "../frameworks/hydration";
import { allRoots, observe } from "./changes";
import { textIn } from "./labels";

/** Catches what shows with no mutation: a finished transition, a loaded stylesheet or frame, a new shadow root. */
const RECHECK_MS = 100;
/** A page that has not hydrated by this age never will. */
const LONGEST_HYDRATION_MS = 30_000;
/** Leaves the action most of the time that a page has to answer. */
const LONGEST_HYDRATION_WAIT_MS = 5000;

export function holds({ selector, text, gone }: Condition): boolean {
  // Where elements meet, the page may or may not draw a space.
  const squeezed = (words: string): string => collapse(words).replaceAll(" ", "").toLowerCase();
  const has = (content: string, text: string): boolean => squeezed(content).includes(squeezed(text));
  const shows = (element: Element): boolean => {
    if (selector && hidingOf(element)) return false;
    if (!text) return true;
    const content = textIn(element, Infinity);
    return has(content, text) && has(redacted([content], collapse(text)).join(), text);
  };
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
export function waitFor(condition: Condition, expires: number): Promise<boolean> {
  return waitUntil(() => holds(condition), expires);
}

/** Input before hydration is lost. Returns the framework that has still not hydrated the page after `timeout`. */
export async function waitForHydration(timeout: number): Promise<string | undefined> {
  if (timeout === 0 || performance.now() > LONGEST_HYDRATION_MS) return undefined;
  const expires = now() + Math.min(timeout, LONGEST_HYDRATION_WAIT_MS);
  return (await waitUntil(() => !hydratingFramework(), expires)) ? undefined : hydratingFramework();
}

async function waitUntil(isDone: () => boolean, expires: number): Promise<boolean> {
  while (!isDone()) {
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
