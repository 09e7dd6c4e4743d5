// View transitions, and the animations that move an action's target.

import { now } from "../core/native";
import { nextFrame } from "../core/turns";
import { lineage } from "../dom/tree";

export const LONGEST_WAIT_MS = 3000;
const MOVES = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max)?(height|width)|clipPath)/i;

export function isInViewTransition({ documentElement }: Document): boolean {
  // `:is()` ignores a selector that the browser does not know.
  return documentElement.matches(":is(:active-view-transition)");
}

export async function viewTransitionEnded(): Promise<void> {
  const deadline = now() + LONGEST_WAIT_MS;
  while (isInViewTransition(document) && now() < deadline) await nextFrame();
}

/** Those that move the element, and end before `deadline`. */
export function animationsMoving(element: Element, deadline: number): Animation[] {
  const animations = lineage(element).flatMap((at) => at.getAnimations());
  return animations.filter((animation) => endsBefore(animation, deadline) && moves(animation));
}

export function endsBefore({ playState, effect, currentTime, playbackRate }: Animation, deadline: number): boolean {
  const end = playbackRate < 0 ? 0 : Number(effect?.getComputedTiming().endTime);
  return playState === "running" && now() + (end - Number(currentTime)) / playbackRate < deadline;
}

function moves({ effect }: Animation): boolean {
  return (effect as KeyframeEffect).getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVES.test(name)));
}
