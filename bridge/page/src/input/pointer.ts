// A mouse. Events go to whatever lies under it at each moment, in the order of https://w3c.github.io/pointerevents/.

import type { Realm } from "../core/native";
import { microtasks, turn } from "../core/turns";
import { wrap } from "../core/wrap";
import { viewportMatrix } from "../dom/frames";
import { contains, isAttached, lineage } from "../dom/tree";
import { elementAt, type Point } from "../dom/visibility";
import { expectLink } from "../effects/navigation";
import { placeCaret } from "./caret";
import { dispatch, fire } from "./events";
import { focusByPointer } from "./focus";

export const LEFT = 0;
export const RIGHT = 2;
const POINTER_ID = 1;

let position: Point = { x: 0, y: 0 };
/** The element under the pointer, and its ancestors. */
let entered: Element[] = [];
let held: { button: number; on: Element; skipsMouseEvents: boolean; capturedBy?: Element } | undefined;

/** The pointer's place in the viewport of the target's frame. */
function positionAt(target: Element): Point {
  return target.ownerDocument === document ? position : viewportMatrix(target).inverse().transformPoint(position);
}

/** The pointer's place and buttons, as an event at `target` gives them. */
export function pointerState(target: Element): PointerEventInit {
  const { x, y } = positionAt(target);
  const buttons = held ? (held.button === RIGHT ? 2 : 1) : 0;
  return {
    clientX: x,
    clientY: y,
    screenX: screenX + position.x,
    screenY: screenY + position.y,
    buttons,
    pressure: buttons && 0.5,
    pointerId: POINTER_ID,
    pointerType: "mouse",
    isPrimary: true,
  };
}

function send(target: Element, type: string, init?: PointerEventInit): Promise<boolean> {
  const family = /^mouse|^dbl/.test(type) ? "MouseEvent" : "PointerEvent";
  const button = type.startsWith("pointer") ? -1 : 0;
  return fire(target, family, type, { ...pointerState(target), button, ...init });
}

/** Finds what is under the pointer now, and fires the out, leave, over and enter events. */
async function fireBoundaryEvents(): Promise<Element> {
  const target = held?.capturedBy ?? elementAt(position) ?? document.documentElement;
  if (target === entered[0]) return target;
  const before = entered.filter(isAttached);
  const after = lineage(target);
  const from = before[0] === entered[0] ? before[0] : undefined;
  entered = after;
  const direct = { bubbles: false, cancelable: false, composed: false };
  for (const device of ["pointer", "mouse"]) {
    if (from) await send(from, `${device}out`, { relatedTarget: target });
    for (const left of before.filter((at) => !after.includes(at))) {
      await send(left, `${device}leave`, { ...direct, relatedTarget: target });
    }
    await send(target, `${device}over`, { relatedTarget: from });
    for (const reached of after.filter((at) => !before.includes(at)).reverse()) {
      await send(reached, `${device}enter`, { ...direct, relatedTarget: from });
    }
  }
  return target;
}

/** Moves with no events, as during a native drag. */
export function setPointerPosition(point: Point): void {
  position = point;
}

export async function moveTo(point: Point): Promise<Element> {
  position = point;
  const target = await fireBoundaryEvents();
  await send(target, "pointermove");
  if (!held?.skipsMouseEvents) await send(target, "mousemove");
  return target;
}

/** False if the page cancelled the press. */
export async function press(button: number, detail: number): Promise<boolean> {
  const on = await fireBoundaryEvents();
  const pressed = { button, on, skipsMouseEvents: false };
  held = pressed;
  // Cancelling pointerdown suppresses the mouse events until the release, and with them the move of focus.
  pressed.skipsMouseEvents = !(await send(on, "pointerdown", { button }));
  const proceeds = !pressed.skipsMouseEvents && (await send(on, "mousedown", { button, detail }));
  if (proceeds) await focusByPointer(on);
  if (proceeds && button === LEFT) placeCaret(on, positionAt(on), detail);
  if (button === RIGHT) await send(on, "contextmenu", { button });
  await turn();
  return proceeds;
}

/** Returns the element that got the click, if one did. */
export async function release(detail: number): Promise<Element | undefined> {
  if (!held) return undefined;
  const target = await fireBoundaryEvents();
  const { button, on, skipsMouseEvents, capturedBy } = held;
  await send(target, "pointerup", { button, buttons: 0, pressure: 0 });
  held = undefined;
  if (!skipsMouseEvents) await send(target, "mouseup", { button, detail });
  if (capturedBy) await send(capturedBy, "lostpointercapture");
  const clicked = capturedBy ?? (isAttached(on) ? lineage(on).find((at) => contains(at, target)) : undefined);
  if (!clicked) return undefined;
  const type = button === LEFT ? "click" : "auxclick";
  if (dispatch(clicked, "PointerEvent", type, { ...pointerState(clicked), button, detail }) && button === LEFT) {
    expectLink(clicked);
  }
  await microtasks();
  if (detail === 2) await send(clicked, "dblclick", { detail });
  return clicked;
}

/** Ends a press with no release, as the start of a native drag does. */
export async function cancelPress(): Promise<void> {
  const on = held?.on;
  held = undefined;
  if (on) await send(on, "pointercancel", { cancelable: false });
}

const wrapped = new WeakSet<object>();

/** Browsers capture only real pointers: for this synthetic one they would do nothing, or throw. */
export function watchPointerCapture(realm: Realm): void {
  if (wrapped.has(realm.Element)) return;
  wrapped.add(realm.Element);
  for (const verb of ["set", "release", "has"] as const) {
    wrap(realm.Element.prototype, `${verb}PointerCapture`, (native, element, [id]) => {
      if (!held || id !== POINTER_ID) return native();
      if (verb === "has") return held.capturedBy === element;
      held.capturedBy = verb === "set" ? element : undefined;
      return undefined;
    });
  }
}
