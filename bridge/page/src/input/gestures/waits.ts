// How a step of several inputs lets the page catch up between them.

import { now } from "../../core/native";
import { nextFrame } from "../../core/turns";
import type { Work } from "../../effects/work";
import { animationsAround, shortTimersRan } from "../overlays";
import type { Step } from "../step";

const LONGEST_ANIMATION_MS = 1500;
/** The hub expects the answer to a step within 10 s. */
const LONGEST_WORK_MS = 5000;
const MASK_DELAY_MS = 100;
/** A library may take a few frames to show a result that it already has. */
const FRAMES_TO_SHOW = 10;

const workDeadlines = new WeakMap<Work, number>();

/** Lets overlays finish opening or closing. As one closes it takes the focus back, which shuts a list and diverts keys. */
export async function animationsEnded(element: Element): Promise<void> {
  const deadline = now() + LONGEST_ANIMATION_MS;
  const running = (): Animation[] => animationsAround([element], deadline).filter((it) => !isDecoration(it));
  for (let animations = running(); animations.length > 0 && now() < deadline; animations = running()) {
    if (document.hidden) for (const animation of animations) animation.finish();
    await nextFrame();
    // The end event comes with a frame, and what it unmounts restores the focus from a timer.
    if (running().length === 0) await frames(2);
  }
}

/** Colours and shadows that fade on focus and hover. */
function isDecoration(animation: Animation): boolean {
  return /color|shadow|outline|border|background/.test((animation as CSSTransition).transitionProperty ?? "");
}

export async function frames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await nextFrame();
}

/** Waits for the requests and timers that the step has started so far. All of its waits share its timeout. */
export async function workEnded({ work, watch }: Step, limit = Infinity): Promise<void> {
  const deadline = workDeadlines.get(work) ?? now() + Math.min(watch.timeout, LONGEST_WORK_MS);
  workDeadlines.set(work, deadline);
  await work.quiet();
  await work.settledWithin(Math.min(limit, deadline - now()));
}

/** Masks rewrite a field's value from a short timer. */
export function maskApplied(step: Step): Promise<void> {
  return workEnded(step, MASK_DELAY_MS);
}

/** Whether `holds` is true now, or becomes true through the step's work. */
export async function comesTrue(step: Step, holds: () => boolean): Promise<boolean> {
  await step.work.quiet();
  if (holds()) return true;
  await workEnded(step);
  if (document.hidden && !holds()) await shortTimersRan();
  for (let frame = 0; frame < FRAMES_TO_SHOW && !holds(); frame++) await nextFrame();
  return holds();
}
