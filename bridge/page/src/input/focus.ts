// Focus, as a pointer moves it.

import { microtasks } from "../core/turns";
import { isEditor } from "../dom/a11y";
import { focusedElement, lineage } from "../dom/tree";

const FOCUSABLE = "a[href],area[href],button,input,select,textarea,summary,[tabindex],audio[controls],video[controls]";

export function isFocusable(element: Element): boolean {
  return (element.matches(FOCUSABLE) && !element.matches(":disabled")) || isEditor(element);
}

export async function focus(element: Element): Promise<void> {
  (element as HTMLElement).focus({ preventScroll: true });
  await microtasks();
}

export async function focusByPointer(pressed: Element): Promise<void> {
  const focusable = lineage(pressed).find((at) => isFocusable(at) || at.shadowRoot?.delegatesFocus);
  if (focusable) return focus(focusable);
  (focusedElement() as HTMLElement | null)?.blur();
  await microtasks();
}
