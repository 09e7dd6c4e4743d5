// Finds where a pointer reaches an element, or names what is in the way.

import { now } from "../core/native";
import { nextFrame } from "../core/turns";
import { describe } from "../dom/describe";
import { viewportMatrix } from "../dom/frames";
import { contains, isAttached, lineage, styleOf } from "../dom/tree";
import { elementAt, hitTest, type Point } from "../dom/visibility";
import { Refused, reachCentre } from "./actionability";
import { animationsMoving, isInViewTransition, LONGEST_WAIT_MS } from "./animations";
import { animationsAround, shortTimersRan } from "./overlays";
import { labelsOf, pressedPartOf } from "./widgets";

/** An element is refused once it has been out of reach, with nothing animating, for this many frames. */
const STILL_FRAMES = 3;
/** Libraries remove what has faded out by a timer, which may fire a little after the animation's end. */
const STILL_FRAMES_AFTER_ANIMATION = 10;
/** A script that animates for longer is taken never to stop. */
const LONGEST_SCRIPT_ANIMATION_MS = 1000;
/** Where else to aim when the centre is covered, as fractions of the box. */
const OFF_CENTRE = [0.2, 0.5, 0.8].flatMap((y) => [0.1, 0.5, 0.9].map((x) => ({ x, y })));

/**
 * A point of the tab's viewport at which a pointer lands on the element, which is scrolled into view if need be.
 * Like a user, it lets a menu finish opening and a backdrop finish fading.
 */
export async function reach(element: Element): Promise<Point> {
  const start = now();
  const deadline = start + LONGEST_WAIT_MS;
  let framesLeft = STILL_FRAMES;
  let earlier: string | undefined;
  for (; ; await nextFrame()) {
    if (!isAttached(element)) throw new Refused(`${describe(element)} was removed from the page. Find it again.`);
    let animations = animationsMoving(element, deadline);
    let isBlocked = false;
    try {
      if (animations.length === 0 || now() >= deadline) return reachOrItsWidget(element);
    } catch (error) {
      isBlocked = true;
      const { cover } = error as Refused;
      const involved = cover && !contains(cover, element) ? [element, cover] : [element];
      animations = animationsAround(involved, deadline);
      const appearance = appearanceOf(involved);
      const isScripted = appearance !== (earlier ?? appearance) && now() < start + LONGEST_SCRIPT_ANIMATION_MS;
      earlier = appearance;
      const inTransition = isInViewTransition(document) || isInViewTransition(element.ownerDocument);
      if (now() >= deadline && inTransition) throw new Refused("A view transition is still running. Try again.");
      if (animations.length > 0 || isScripted || inTransition) framesLeft = STILL_FRAMES_AFTER_ANIMATION;
      if (now() >= deadline || framesLeft-- === 0) throw error;
    }
    if (!document.hidden) continue;
    // A hidden tab would never finish them.
    for (const animation of animations) animation.finish();
    if (isBlocked && animations.length > 0) await shortTimersRan();
  }
}

function reachOrItsWidget(element: Element): Point {
  try {
    return reachNow(element);
  } catch (error) {
    const pressed = pressedPartOf(element, (error as Refused).cover);
    if (!pressed) throw error;
    return reachNow(pressed);
  }
}

function reachNow(element: Element): Point {
  const centre = reachCentre(element);
  if (centre) return centre;
  const { x, y, width, height } = element.getBoundingClientRect();
  const matrix = viewportMatrix(element);
  const point = OFF_CENTRE.map((share) =>
    matrix.transformPoint({ x: x + width * share.x, y: y + height * share.y }),
  ).find((at) => {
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

/** Changes from frame to frame while a script animates these elements, or prepares their CSS animation. */
function appearanceOf(elements: Element[]): string {
  const parts = elements.flatMap(lineage).map((at) => [at.getAttribute("class"), at.getAttribute("style")]);
  return parts.join();
}
