// Which properties of which elements are to blame when an element is hidden, clipped or covered.

import type { Explanation } from "@wire/source";
import { clippingOf, overflowOf } from "../dom/clipping";
import { describe } from "../dom/describe";
import { contains, styleOf } from "../dom/tree";
import { hidingOf, hitTest } from "../dom/visibility";
import { explain, type Question } from "./explain";

/** What stands in an action's way; where nothing does, as with a disabled control, the element's own component. */
export function explainRefusal(element: Element): Promise<Explanation | undefined> {
  const obstacles = obstaclesOf(element, hitTest(element).occludedBy);
  return explain(obstacles.some((obstacle) => obstacle.element !== element) ? undefined : element, obstacles);
}

/** `cover` is what a pointer would land on instead. */
export function obstaclesOf(element: Element, cover: Element | undefined): Question[] {
  const hiding = hidingOf(element);
  if (hiding) {
    const properties = hiding.property ? [hiding.property] : ["width", "height"];
    return [{ element: hiding.by, properties, heading: `hidden by ${describe(hiding.by)}` }];
  }
  return [...clipping(element), ...covering(element, cover)];
}

function clipping(element: Element): Question[] {
  const outer = clippingOf(element);
  const own = /hidden|clip/.test(styleOf(element).overflow) ? overflowOf(element) : undefined;
  const by = outer?.by ?? (own && element);
  if (!by) return [];
  const across = outer ? outer.edges.some((edge) => edge === "left" || edge === "right") : own?.x;
  const properties = ["overflow", ...(across ? ["width", "max-width"] : ["height", "max-height"])];
  return [{ element: by, properties, heading: `clipped by ${describe(by)}` }];
}

function covering(element: Element, cover: Element | undefined): Question[] {
  if (!cover) return [];
  if (styleOf(element).pointerEvents === "none") {
    return [{ element, properties: ["pointer-events"], heading: "takes no pointer events" }];
  }
  if (contains(cover, element) || isCentreClipped(element)) return [];
  return [{ element: cover, properties: ["position", "z-index", "opacity"], heading: `covered by ${describe(cover)}` }];
}

/** Where an element is cut off, whatever lies behind it only seems to cover it. */
function isCentreClipped(element: Element): boolean {
  const box = clippingOf(element)?.by.getBoundingClientRect();
  const { point } = hitTest(element);
  return !!box && !!point && (point.x < box.left || point.x > box.right || point.y < box.top || point.y > box.bottom);
}
