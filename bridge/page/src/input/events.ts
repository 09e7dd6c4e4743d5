import { asAgent } from "../core/actor";
import type { Realm } from "../core/native";
import { microtasks } from "../core/turns";

type Family = "Event" | "PointerEvent" | "MouseEvent" | "KeyboardEvent" | "InputEvent" | "FocusEvent" | "DragEvent";

export function realmOf(element: Element): Realm {
  return (element.ownerDocument.defaultView ?? window) as Realm;
}

/** An event that bubbles and can be cancelled, unless `init` says otherwise. */
export function eventFor(target: Element, family: Family, type: string, init: object = {}): Event {
  const view = realmOf(target);
  return new view[family](type, { bubbles: true, cancelable: true, composed: true, view, ...init });
}

/** False if the event was cancelled. */
export function dispatch(target: Element, family: Family, type: string, init?: object): boolean {
  return asAgent(() => target.dispatchEvent(eventFor(target, family, type, init)));
}

/** As `dispatch`, and then lets the page's microtasks run, as a real event does. */
export async function fire(target: Element, family: Family, type: string, init?: object): Promise<boolean> {
  const proceeds = dispatch(target, family, type, init);
  await microtasks();
  return proceeds;
}
