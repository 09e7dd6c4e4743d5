// What each kind of step does to its element.

import type { Perform } from "@wire/acting";
import { loadModule } from "../core/lazy";
import { describe } from "../dom/describe";
import { contains, focusedElement } from "../dom/tree";
import type * as Gestures from "../lazy/gestures";
import type { ChangeWatch } from "./changes";
import { dispatch } from "./events";
import { fieldOf, fill, type Reading, reading, setValue } from "./fields";
import { focus, isFocusable } from "./focus";
import { hands } from "./hands";
import { announceChange, bareKeyPress, parseKey, pressKey } from "./keyboard";
import { Rank } from "./mutations";
import { LEFT, moveTo, press, RIGHT, release } from "./pointer";
import { controlOf, reach, requireEnabled, requireShown } from "./reach";
import type { Work } from "./work";

export interface Step extends Perform {
  element: Element;
  work: Work;
  changes: ChangeWatch;
  /** Clicks as this step would, with its checks or without. */
  click(element: Element): Promise<void>;
}

/** A step that writes in a field returns it, and the way to read it back. */
export type Written = [field: Element, read: Reading] | undefined;

let gestures: typeof Gestures | undefined;

/** Loads what the step needs, before its work is watched. */
export async function prepare({ action, force }: Perform): Promise<void> {
  if (/click|fill|press/.test(action) || (action === "hover" && force)) return;
  gestures ??= await loadModule<typeof Gestures>("gestures");
}

async function click(element: Element, work: Work, button = LEFT, times = 1): Promise<void> {
  requireEnabled(element);
  const under = await moveTo(await reach(element));
  gestures?.moveHover(under);
  for (let detail = 1; detail <= times; detail++) {
    const wasPlain = await press(button, detail);
    const clicked = await release(detail);
    if (wasPlain && button === LEFT && clicked && !contains(element, clicked) && !contains(under, clicked)) {
      work.notes.add(`the page moved between press and release, so the click went to ${describe(clicked)}`);
    }
  }
  gestures?.endHoverUnlessOver(under);
}

function bareClick(element: Element): void {
  if ("click" in element) (element as HTMLElement).click();
  else dispatch(element, "MouseEvent", "click");
}

async function hover({ element, force, work, changes }: Step): Promise<void> {
  if (force || !gestures) {
    dispatch(element, "MouseEvent", "mouseover");
    dispatch(element, "MouseEvent", "mouseenter");
    return;
  }
  const under = await moveTo(await reach(element));
  const { shown, restyled, unreadable } = gestures.startHover(element, under);
  for (const revealed of shown)
    changes.extra.push({ kind: "added", element: revealed, rank: Rank.Content, detail: "" });
  for (const styled of restyled) {
    changes.extra.push({ kind: "changed", element: styled, rank: Rank.Minor, detail: "has its :hover style" });
  }
  if (unreadable) work.notes.add(`:hover rules cannot be applied from the cross-origin stylesheet ${unreadable}`);
}

async function write({ element, value, force }: Step): Promise<Written> {
  const field = fieldOf(element);
  if (!force || !("value" in field)) return [field, await fill(field, value ?? "")];
  await focus(field);
  setValue(field, value ?? "");
  await announceChange(field);
  return [field, reading(field, value ?? "")];
}

async function key({ element, value, force, work, changes }: Step): Promise<void> {
  const chord = parseKey(value ?? "");
  if (force) return bareKeyPress(element, chord);
  const control = controlOf(element);
  if (control !== focusedElement() && control !== document.body) {
    requireEnabled(control);
    requireShown(control);
    if (isFocusable(control) && !contains(control, focusedElement() ?? control)) await focus(control);
  }
  const focused = focusedElement() ?? control;
  await pressKey(contains(control, focused) ? focused : control, chord);
  await work.quiet();
  const reached = focusedElement();
  if (reached && reached !== focused && reached !== document.body) {
    changes.extra.push({ kind: "focused", element: reached, rank: Rank.State, detail: "" });
  }
}

export async function runStep(given: Omit<Step, "click">): Promise<Written> {
  const { action, element, force, work } = given;
  const step: Step = { ...given, click: async (target) => (force ? bareClick(target) : click(target, work)) };
  const isNativeSelect =
    controlOf(element).localName === "select" || element.querySelector(":scope > select:only-child");
  if (action === "fill" || (action === "select" && isNativeSelect)) return write(step);
  if (action === "click") await step.click(element);
  else if (action === "dblclick" || action === "rightclick") {
    const isDouble = action === "dblclick";
    if (force) dispatch(element, "MouseEvent", isDouble ? action : "contextmenu", { button: isDouble ? LEFT : RIGHT });
    else await click(element, work, isDouble ? LEFT : RIGHT, isDouble ? 2 : 1);
  } else if (action === "hover") await hover(step);
  else if (action === "press") await key(step);
  else if (action !== "wait") return (await gestures?.[action](step, hands)) ?? undefined;
  return undefined;
}
