// Whether a user could act on an element, and where a pointer would reach it.

import { setTimer } from "../core/native";
import { turn } from "../core/turns";
import { controlOf, isDisabled } from "../dom/a11y";
import { describe } from "../dom/describe";
import { contains, lineage, styleOf } from "../dom/tree";
import { elementAt, hiddenReason, hidingOf, hitTest, type Point, rectOf } from "../dom/visibility";

const LONGEST_ANIMATION_MS = 1000;
/** Where else to aim when the centre is covered, as fractions of the box. */
const OFF_CENTRE = [0.2, 0.5, 0.8].flatMap((y) => [0.1, 0.5, 0.9].map((x) => ({ x, y })));

export class Refused extends Error {
  constructor(
    reason: string,
    readonly cover?: Element,
  ) {
    super(reason);
  }
}

function labelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

export function requireEnabled(element: Element): void {
  const disabled = lineage(controlOf(element)).find((at) => isDisabled(at) && at.localName !== "fieldset");
  if (disabled) throw new Refused(`${describe(disabled)} is disabled. Do what enables it, or pass force: true.`);
}

export function requireShown(element: Element): void {
  const hiding = hidingOf(element);
  // Styled controls keep a transparent native one on top, and what is fading in starts from nothing.
  const isUsable =
    hiding?.property === "opacity" && (hiding.by.matches("input,select") || animationsOf([hiding.by]).length > 0);
  if (hiding && !isUsable) {
    const next = "Open or hover what reveals it, or pass force: true.";
    throw new Refused(`${describe(element)} is hidden: ${hiddenReason(element)}. ${next}`);
  }
  const inert = lineage(element).find((at) => at.hasAttribute("inert"));
  if (inert) throw new Refused(`${describe(element)} takes no input: ${describe(inert)} is inert. Close what is open.`);
}

/** A point of the tab's viewport at which a pointer lands on the element, which is scrolled into view if need be. */
export async function reach(element: Element): Promise<Point> {
  try {
    return reachOrItsLabel(element);
  } catch (error) {
    // A user would let a menu finish opening, or a backdrop finish fading.
    const animations = animationsOf([element, (error as Refused).cover ?? element].flatMap(lineage));
    if (animations.length === 0) throw error;
    if (document.hidden) for (const animation of animations) animation.finish();
    await new Promise((resolve) => {
      Promise.allSettled(animations.map((animation) => animation.finished)).then(resolve);
      setTimer(resolve, LONGEST_ANIMATION_MS);
    });
    await turn();
    await turn();
    return reachOrItsLabel(element);
  }
}

function animationsOf(elements: Element[]): Animation[] {
  const endsSoon = ({ playState, effect }: Animation): boolean =>
    playState === "running" && Number(effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS;
  return elements.flatMap((element) => element.getAnimations()).filter(endsSoon);
}

function reachOrItsLabel(element: Element): Point {
  try {
    return reachNow(element);
  } catch (error) {
    const label = element.matches("[type=checkbox],[type=radio]") && labelsOf(element).find((at) => !hidingOf(at));
    if (!label) throw error;
    return reachNow(label);
  }
}

function reachNow(element: Element): Point {
  requireShown(element);
  let point = centreOf(element);
  if (point) return point;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const box = rectOf(element);
  point =
    centreOf(element) ??
    OFF_CENTRE.map(({ x, y }) => ({ x: box.x + box.width * x, y: box.y + box.height * y })).find((at) => {
      const top = elementAt(at);
      return top && [element, ...labelsOf(element)].some((part) => contains(part, top));
    });
  if (point) return point;

  const name = describe(element);
  const cover = hitTest(element).occludedBy;
  const next = "Fix that, or pass force: true.";
  if (!cover) throw new Refused(`${name} lies outside the viewport, and scrolling does not bring it in. ${next}`);
  const blocker = lineage(element).findLast((at) => styleOf(at).pointerEvents === "none");
  if (!contains(cover, element)) {
    throw new Refused(`${name} is covered by ${describe(cover)}. Close or move that, or pass force: true.`, cover);
  }
  if (blocker && styleOf(element).pointerEvents === "none") {
    throw new Refused(`${name} ignores the pointer: ${describe(blocker)} has pointer-events:none. ${next}`);
  }
  throw new Refused(`${name} is clipped or covered by its ancestor ${describe(cover)}. ${next}`, cover);
}

function centreOf(element: Element): Point | undefined {
  const { hittable, point } = hitTest(element);
  if (!hittable || !point) return undefined;
  const origin = viewportOrigin(element);
  return { x: point.x + origin.x, y: point.y + origin.y };
}

/** Where the viewport of the element's frame starts in the tab's. */
export function viewportOrigin(element: Element): Point {
  if (element.ownerDocument === document) return { x: 0, y: 0 };
  const [outer, inner] = [rectOf(element), element.getBoundingClientRect()];
  return { x: outer.x - inner.x, y: outer.y - inner.y };
}
