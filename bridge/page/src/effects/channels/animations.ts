// CSS transitions and animations, at whose end an app often makes its change.

import { now } from "../../core/native";
import { describe } from "../../dom/describe";
import { isTooling, lineage, type Root } from "../../dom/tree";
import { isRipple } from "../mutations";
import type { Work } from "../work";

const LONGEST_MS = 2000;
const FRAME_MS = 20;
/** An element that is animated more often than this is restarted by a script. */
const MAX_ROUNDS = 3;
const LEAVING = "[data-state=closed],[data-closed],[data-ending-style],[class*=leav],[class*=exit],[class*=closing]";
const VANISHING = ["opacity", "height", "maxHeight", "width", "maxWidth", "scale"];

/** Whether something probably happens when it ends, such as the removal of its element. */
function leadsToChange(animation: Animation, effect: KeyframeEffect, element: Element): boolean {
  // An empty element that fades is the feedback for a press, or a backdrop that goes with its dialog.
  if (!element.hasChildNodes() && animation.onfinish === null) return false;
  const last = effect.getKeyframes().at(-1) ?? ({} as ComputedKeyframe);
  const vanishes = last.visibility === "hidden" || VANISHING.some((name) => /^0(px)?$/.test(String(last[name])));
  // Closed controls have the state too, and fade their colours.
  const isPaint = /color|shadow/.test((animation as CSSTransition).transitionProperty ?? "");
  return vanishes || animation.onfinish !== null || (!isPaint && element.matches(LEAVING));
}

export class AnimationWatch {
  private readonly followed = new WeakSet<Animation>();
  private readonly rounds = new WeakMap<Element, number>();

  constructor(private readonly work: Work) {}

  /** Adds a job for each animation that the action set off. With a result on the page, most are only decoration. */
  follow(changed: Set<Element>, hasResult: boolean): void {
    const { work } = this;
    const roots = new Set(Array.from(changed, (element) => element.isConnected && (element.getRootNode() as Root)));
    const animations = [...roots].flatMap((root) => (root ? root.getAnimations() : []));
    const animated = new Set<Element>();
    for (const animation of new Set([...animations, ...work.animations])) {
      const effect = animation.effect as KeyframeEffect | null;
      const element = effect?.target;
      if (!effect || !element || animation.playState !== "running" || this.followed.has(animation)) continue;
      const isNew = Number(animation.currentTime) <= now() - work.beganAt + FRAME_MS;
      if (!isNew || !(Number(effect.getComputedTiming().endTime) <= LONGEST_MS)) continue;
      const isCaused = work.animations.has(animation) || lineage(element).some((at) => changed.has(at));
      if (!isCaused || isTooling(element) || isRipple(element) || (this.rounds.get(element) ?? 0) >= MAX_ROUNDS)
        continue;
      if (hasResult && !leadsToChange(animation, effect, element)) continue;
      this.followed.add(animation);
      animated.add(element);
      const label = `an animation of ${describe(element)}`;
      const end = work.begin({ label, kind: "animation", outlook: document.hidden ? "distant" : "ends" });
      for (const type of ["finish", "cancel"]) animation.addEventListener(type, end);
    }
    for (const element of animated) this.rounds.set(element, (this.rounds.get(element) ?? 0) + 1);
  }
}
