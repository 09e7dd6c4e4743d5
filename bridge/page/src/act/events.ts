import type { Realm } from "../core/native";
import { microtasks } from "./turns";

type Family = "Event" | "PointerEvent" | "MouseEvent" | "KeyboardEvent" | "InputEvent" | "FocusEvent" | "DragEvent";

export function realmOf(element: Element): Realm {
  return (element.ownerDocument.defaultView ?? window) as Realm;
}

/** Dispatches an event that bubbles and can be cancelled, unless `init` says otherwise. False if it was cancelled. */
export function dispatch(target: Element, family: Family, type: string, init: object = {}): boolean {
  const view = realmOf(target);
  const settings = { bubbles: true, cancelable: true, composed: true, view, ...init };
  return target.dispatchEvent(new view[family](type, settings));
}

/** As `dispatch`, and then lets the page's microtasks run, as a real event does. */
export async function fire(target: Element, family: Family, type: string, init?: object): Promise<boolean> {
  const proceeds = dispatch(target, family, type, init);
  await microtasks();
  return proceeds;
}
