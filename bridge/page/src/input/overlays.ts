// The animations that may keep an element from taking input.

import { delay } from "../core/turns";
import { contains, lineage, styleOf } from "../dom/tree";
import { endsBefore } from "./animations";

/** Longer than the timers by which libraries end an animation or delay a search. */
const SHORT_TIMERS_MS = 500;
const OVERLAY = "dialog,[popover],[role$=dialog],[role=menu],[role=listbox]";

/**
 * Those around or inside these elements, and those of any overlay, that end before `deadline`. A dialog, menu or popover
 * keeps the page inert, and holds the focus, until it has finished closing.
 */
export function animationsAround(elements: Element[], deadline: number): Animation[] {
  const ancestors = new Set(elements.flatMap(lineage));
  const roots = new Set([...ancestors].map((at) => at.getRootNode() as Document));
  return [...roots]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => {
      const target = (animation.effect as KeyframeEffect | null)?.target;
      if (!target || !endsBefore(animation, deadline)) return false;
      return ancestors.has(target) || isInOverlay(target) || elements.some((element) => contains(element, target));
    });
}

/** A hidden tab has no frames by which to count time, and runs its timers about once a second. */
export function shortTimersRan(): Promise<void> {
  return delay(SHORT_TIMERS_MS);
}

function isInOverlay(element: Element): boolean {
  return lineage(element).some((at) => at.matches(OVERLAY) || styleOf(at).position === "fixed");
}
