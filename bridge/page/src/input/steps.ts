// What each kind of step does to its element.

import type { Field, Perform } from "@wire/acting";
import { loadModule } from "../core/lazy";
import { describe } from "../dom/describe";
import { contains } from "../dom/tree";
import type { ChangeWatch } from "../effects/changes";
import type { Work } from "../effects/work";
import type * as Gestures from "../lazy/gestures";
import { dispatch } from "./events";
import { host } from "./gesture-host";
import { LEFT, moveTo, press, RIGHT, release } from "./pointer";
import { reach, requireEnabled } from "./reach";

export interface Step extends Perform {
  element: Element;
  work: Work;
  changes: ChangeWatch;
  /** Clicks as this step would, with its checks or without. */
  click(element: Element): Promise<void>;
}

/** A step that writes in a field returns it, and the way to read it back. */
export type Written = [field: Element, read: () => Field] | undefined;

let gestures: typeof Gestures | undefined;

/** Loads what the step needs, before its work is watched. */
export async function loadGestures({ action }: Perform): Promise<void> {
  if (gestures || action.endsWith("click")) return;
  gestures = await loadModule<typeof Gestures>("gestures");
  gestures.setHost(host);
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
