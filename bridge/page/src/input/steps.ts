// What each kind of step does to its element.

import type { Perform } from "@wire/acting";
import { describe } from "../dom/describe";
import { contains } from "../dom/tree";
import { hiddenReason } from "../dom/visibility";
import type { Work } from "../effects/work";
import { isTransparent, requireEnabled } from "./actionability";
import { viewTransitionEnded } from "./animations";
import { dispatch } from "./events";
import type * as Gestures from "./gestures/index";
import { LEFT, moveTo, press, RIGHT, release } from "./pointer";
import { reach } from "./reach";
import type { Step, Written } from "./step";

let gestures: typeof Gestures | undefined;

/** Loads what the step needs, before its work is watched. A view transition may yet replace the step's element. */
export async function prepareInput({ action, force }: Perform): Promise<void> {
  if (!action.endsWith("click")) gestures ??= await import("./gestures/index");
  if (!force && action !== "wait") await viewTransitionEnded();
}

async function click(element: Element, work: Work, button = LEFT, times = 1): Promise<void> {
  requireEnabled(element);
  const under = await moveTo(await reach(element));
  if (isTransparent(element))
    work.notes.add(`${describe(element)} was clicked, though a user may not see it: ${hiddenReason(element)}`);
  gestures?.moveHover(under);
  for (let detail = 1; detail <= times; detail++) {
    const wasPlain = await press(button, detail);
    const clicked = await release(detail);
    if (wasPlain && button === LEFT && clicked && !contains(element, clicked) && !contains(under, clicked)) {
      work.notes.add(`the page moved between press and release, so the click went to ${describe(clicked)}`);
    }
  }
  gestures?.endHoverUnlessOver(under);
  if (under.matches("select:not([multiple],[size])")) work.notes.add("a script cannot open a select's list: use fill");
}

function bareClick(element: Element): void {
  if ("click" in element) (element as HTMLElement).click();
  else dispatch(element, "MouseEvent", "click");
}

export async function giveInput(given: Omit<Step, "click">): Promise<Written> {
  const { action, element, force, work } = given;
  const step: Step = { ...given, click: async (target) => (force ? bareClick(target) : click(target, work)) };
  if (action === "click") await step.click(element);
  else if (action === "dblclick") {
    if (force) dispatch(element, "MouseEvent", action);
    else await click(element, work, LEFT, 2);
  } else if (action === "rightclick") {
    if (force) dispatch(element, "MouseEvent", "contextmenu", { button: RIGHT });
    else await click(element, work, RIGHT);
  } else if (action !== "wait") return gestures?.[action](step);
  return undefined;
}
