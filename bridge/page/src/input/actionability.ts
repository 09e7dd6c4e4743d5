// Whether a user could act on an element, as it is now.

import { controlOf, isDisabled } from "../dom/a11y";
import { describe } from "../dom/describe";
import { viewportMatrix } from "../dom/frames";
import { lineage } from "../dom/tree";
import { hiddenReason, hidingOf, hitTest, type Point } from "../dom/visibility";

export class Refused extends Error {
  constructor(
    reason: string,
    readonly cover?: Element,
  ) {
    super(reason);
  }
}

export function requireEnabled(element: Element): void {
  const disabled = lineage(controlOf(element)).find((at) => isDisabled(at) && at.localName !== "fieldset");
  if (disabled) throw new Refused(`${describe(disabled)} is disabled. Do what enables it, or pass force: true.`);
}

export function requireShown(element: Element): void {
  if (hidingOf(element, true)) {
    const next = "Open or hover what reveals it, or pass force: true.";
    throw new Refused(`${describe(element)} is hidden: ${hiddenReason(element)}. ${next}`);
  }
  const inert = lineage(element).find((at) => at.hasAttribute("inert"));
  if (inert) throw new Refused(`${describe(element)} takes no input: ${describe(inert)} is inert. Close what is open.`);
}

/** Styled fields are transparent by design, and what is fading in starts so. */
export function isTransparent(element: Element): boolean {
  const hiding = hidingOf(element);
  if (hiding?.property !== "opacity" || element.matches("input,select,:read-write")) return false;
  return hiding.by.getAnimations().length === 0;
}

/** The centre of the element in the tab's viewport, if a pointer lands on it there once it is scrolled into view. */
export function reachCentre(element: Element): Point | undefined {
  requireShown(element);
  const point = centreOf(element);
  if (point) return point;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return centreOf(element);
}

function centreOf(element: Element): Point | undefined {
  const { hittable, point } = hitTest(element);
  return hittable ? viewportMatrix(element).transformPoint(point) : undefined;
}
