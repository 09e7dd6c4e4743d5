// Content that does not fit: in the element's own box, or in an ancestor's.

import { lineage, styleOf } from "./tree";

export type Edge = "top" | "right" | "bottom" | "left";

export interface Clipping {
  by: Element;
  edges: Edge[];
}

/** Layout rounds to whole pixels in places, so less than this is no overflow. */
const TOLERANCE = 1;

/** The nearest ancestor whose `overflow` cuts part of the element off. */
export function clippingOf(element: Element): Clipping | undefined {
  const rect = element.getBoundingClientRect();
  if (rect.width === 0 && rect.height === 0) return undefined;
  let { position } = styleOf(element);
  for (const by of lineage(element).slice(1)) {
    if (by === element.ownerDocument.documentElement) break;
    const style = styleOf(by);
    if (!isContainingBlock(style, position)) continue;
    position = style.position;
    if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display) || propagatesOverflow(by)) continue;
    const box = by.getBoundingClientRect();
    // Client sizes ignore transforms.
    const scaleX = box.width / (by as HTMLElement).offsetWidth || 1;
    const scaleY = box.height / (by as HTMLElement).offsetHeight || 1;
    const left = box.left + by.clientLeft * scaleX;
    const top = box.top + by.clientTop * scaleY;
    const [cutsX, cutsY] = [style.overflowX !== "visible", style.overflowY !== "visible"];
    const beyond: [Edge, boolean, number][] = [
      ["top", cutsY, top - rect.top],
      ["right", cutsX, rect.right - left - by.clientWidth * scaleX],
      ["bottom", cutsY, rect.bottom - top - by.clientHeight * scaleY],
      ["left", cutsX, left - rect.left],
    ];
    const edges = beyond.filter(([, cuts, distance]) => cuts && distance >= TOLERANCE).map(([edge]) => edge);
    if (edges.length > 0) return { by, edges };
  }
  return undefined;
}

/** A positioned box escapes the ancestors below its containing block. */
function isContainingBlock(ancestor: CSSStyleDeclaration, position: string): boolean {
  if (position !== "absolute" && position !== "fixed") return true;
  if (position === "absolute" && ancestor.position !== "static") return true;
  const effects = [ancestor.transform, ancestor.translate, ancestor.scale, ancestor.rotate, ancestor.filter];
  return effects.some((effect) => effect !== "none") || /layout|paint|strict|content/.test(ancestor.contain);
}

/** The body's overflow applies to the viewport, unless the root element has its own. */
function propagatesOverflow(element: Element): boolean {
  const { body, documentElement } = element.ownerDocument;
  return element === body && styleOf(documentElement).overflow === "visible";
}

export interface Overflow {
  x: boolean;
  y: boolean;
  scrollWidth: number;
  clientWidth: number;
  scrollHeight: number;
  clientHeight: number;
}

export function overflowOf(element: Element): Overflow | undefined {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
  // An inline box has no client area, though Firefox gives it a scroll size.
  if (clientWidth === 0 && clientHeight === 0) return undefined;
  const [x, y] = [scrollWidth > clientWidth, scrollHeight > clientHeight];
  return x || y ? { x, y, scrollWidth, clientWidth, scrollHeight, clientHeight } : undefined;
}
