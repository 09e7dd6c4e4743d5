// Whether a user can see an element, and whether a pointer would reach it.

import { isOwnNode } from "../core/address";
import { clippingOf } from "./clipping";
import { describe } from "./describe";
import { frameMatrix, transformRect, viewportMatrix } from "./frames";
import { contains, innerRoot, lineage, parentOf, type Root, styleOf } from "./tree";

export interface Hiding {
  /** The element itself, or the ancestor to blame. */
  by: Element;
  /** Like "display:none". */
  cause: string;
  /** The CSS property to blame, if one is. */
  property?: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface Hit {
  hittable: boolean;
  /** The centre of the element's part in view, in its own frame's viewport. Absent when no part is in view. */
  point?: Point;
  /** What a pointer there would land on instead. */
  occludedBy?: Element;
}

/** Like "opacity:0" or "ancestor div#modal display:none"; nothing for a visible element. */
export function hiddenReason(element: Element): string | undefined {
  const hiding = hidingOf(element);
  return hiding && (hiding.by === element ? hiding.cause : `ancestor ${describe(hiding.by)} ${hiding.cause}`);
}

/** A transparent element still takes input, so `ignoresOpacity` is for those who ask whether it can be acted on. */
export function hidingOf(element: Element, ignoresOpacity = false): Hiding | undefined {
  const chain = lineage(element);
  const styles = chain.map((at) => styleOf(at));
  const blame = (index: number, property: string): Hiding | undefined => {
    const by = chain[index];
    return by && { by, property, cause: `${property}:${styles[index]?.getPropertyValue(property)}` };
  };
  const undisplayed = styles.findIndex((style) => style.display === "none");
  if (undisplayed >= 0) return blame(undisplayed, "display");
  const closed = chain.find((at, index) => index > 0 && hidesInDetails(at, chain[index - 1] as Element));
  if (closed) return { by: closed, cause: "is closed" };
  const skipped = styles.findIndex((style, index) => index > 0 && style.contentVisibility === "hidden");
  if (skipped >= 0) return blame(skipped, "content-visibility");
  // Visibility is inherited, but not into frames: the outermost of the unbroken run set it.
  const invisible = chain.findIndex(
    (at, index) => (index === 0 || innerRoot(at)?.nodeType === 9) && styles[index]?.visibility !== "visible",
  );
  if (invisible >= 0) {
    const shown = styles.findIndex((style, index) => index > invisible && style.visibility === "visible");
    return blame((shown < 0 ? chain.length : shown) - 1, "visibility");
  }
  const transparent = styles.findIndex((style) => style.opacity === "0");
  if (transparent >= 0 && !ignoresOpacity) return blame(transparent, "opacity");
  return boxesOf(element).length > 0 ? undefined : { by: element, cause: "zero size" };
}

export function hidesInDetails(parent: Element, child: Node): boolean {
  return parent.localName === "details" && !parent.hasAttribute("open") && (child as Element).localName !== "summary";
}

/** The element's boxes that have an area; for one with none, those of content that shows outside it. */
function boxesOf(element: Element): DOMRect[] {
  const hasArea = (box: DOMRect): boolean => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0 || styleOf(element).overflow !== "visible") return own;
  const content = element.ownerDocument.createRange();
  content.selectNodeContents(element);
  return [content.getBoundingClientRect()].filter(hasArea);
}

/** The bounding box in the tab's viewport, whatever frame the element is in. */
export function rectOf(element: Element): DOMRect {
  const rect = element.getBoundingClientRect();
  return element.ownerDocument === document ? rect : transformRect(rect, viewportMatrix(element));
}

/** The app's topmost element at a point of `root`'s viewport, inside whatever shadow roots and frames. */
export function elementAt({ x, y }: Point, root: Root = document): Element | undefined {
  let top = root.elementFromPoint(x, y) ?? undefined;
  if (isOwnNode(top)) top = root.elementsFromPoint(x, y).find((element) => !isOwnNode(element));
  const inner = top && top.getRootNode() === root && innerRoot(top);
  if (!top || !inner) return top;
  const point = inner.nodeType === 9 ? frameMatrix(top).inverse().transformPoint({ x, y }) : { x, y };
  // A frame that is scaled to nothing has no inverse.
  return (Number.isFinite(point.x) && elementAt(point, inner)) || top;
}

/** Tests the centre of the element's part in view. It does not scroll. */
export function hitTest(element: Element): Hit {
  const hit = hitAt(element, centreInView(element));
  // The centre of a clipped element may lie in the part that is cut off.
  const clipper = hit.occludedBy && clippingOf(element)?.by;
  const uncut =
    clipper &&
    clipper.ownerDocument === element.ownerDocument &&
    centreInView(element, clipper.getBoundingClientRect());
  return uncut ? hitAt(element, uncut) : hit;
}

function hitAt(element: Element, point: Point | undefined): Hit {
  if (!point) return { hittable: false };
  const top = elementAt(viewportMatrix(element).transformPoint(point));
  if (top && (contains(element, top) || showsSlottedText(element, top))) return { hittable: true, point };
  return { hittable: false, point, occludedBy: top };
}

/** A hit on slotted text reports the host, and not the element around the slot. */
function showsSlottedText(element: Element, hit: Element): boolean {
  if (!hit.shadowRoot || styleOf(element).pointerEvents === "none") return false;
  return [...hit.childNodes].some((node) => {
    const slot = node.nodeType === 3 && parentOf(node);
    return slot && slot !== hit && contains(element, slot);
  });
}

function centreInView(element: Element, clip?: DOMRect): Point | undefined {
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  for (const box of boxesOf(element)) {
    const cut = clip ?? box;
    const [left, right] = [Math.max(box.left, cut.left, 0), Math.min(box.right, cut.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, cut.top, 0), Math.min(box.bottom, cut.bottom, innerHeight)];
    if (left < right && top < bottom) return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }
  return undefined;
}
