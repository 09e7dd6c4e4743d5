// Modal dialogs, open popovers and the element in full screen. The browser draws them above everything else, each
// over its `::backdrop`, and a copy of one is merely a closed one.

import { type Root, styleOf } from "../dom/tree";
import { type PageCopy, restoreStyles, styledDiv } from "./copy";

const TOP_LAYER = [":modal", ":popover-open", ":fullscreen"].filter((state) => CSS.supports(`selector(${state})`));
const BACKDROP = "display background backdrop-filter opacity".split(" ");
const HIGHEST_Z_INDEX = "2147483647";

export function raiseTopLayer(page: PageCopy): void {
  for (const backdrop of page.root.querySelectorAll("[data-sd-backdrop]")) backdrop.remove();
  const open = [...page.boxes.keys()].filter((element) => element.matches(TOP_LAYER.join()));
  for (const original of inOpeningOrder(open)) {
    const copy = page.copies.get(original);
    if (!copy || copy === page.root) continue;
    copy.removeAttribute("popover");
    restoreStyles(copy, original, ["display"]);
    Object.assign(copy.style, { zIndex: HIGHEST_Z_INDEX, positionArea: "none" });
    page.root.append(backdropOf(original, page), copy);
  }
}

/** No API tells the order, but a hit test shows which of two covers the other. */
function inOpeningOrder(open: Element[]): Element[] {
  const ordered: Element[] = [];
  for (const element of open) {
    const above = ordered.findIndex((other) => covers(other, element));
    ordered.splice(above < 0 ? ordered.length : above, 0, element);
  }
  return ordered;
}

function covers(upper: Element, lower: Element): boolean {
  const [one, other] = [upper.getBoundingClientRect(), lower.getBoundingClientRect()];
  const x = (Math.max(one.left, other.left) + Math.min(one.right, other.right)) / 2;
  const y = (Math.max(one.top, other.top) + Math.min(one.bottom, other.bottom)) / 2;
  const hits = (upper.getRootNode() as Root).elementsFromPoint(x, y);
  // What lies under a modal dialog is inert, and is not hit at all.
  if (!hits.includes(lower)) return hits.includes(upper) && upper.matches(":modal") && !upper.contains(lower);
  return hits.includes(upper) && hits.indexOf(upper) < hits.indexOf(lower);
}

function backdropOf(element: Element, { root, originals, boxes }: PageCopy): HTMLElement {
  const { left, top } = boxes.get(originals.get(root) as Element) as DOMRect;
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  const backdrop = styledDiv(`position:absolute;z-index:${HIGHEST_Z_INDEX};
    left:${-left}px;top:${-top}px;width:${innerWidth}px;height:${innerHeight}px`);
  const style = styleOf(element, "::backdrop");
  for (const property of BACKDROP) backdrop.style.setProperty(property, style.getPropertyValue(property));
  return backdrop;
}
