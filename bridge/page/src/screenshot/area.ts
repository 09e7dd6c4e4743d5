// Which part of the page a screenshot shows, and how large.

import { clippingOf } from "../dom/clipping";
import { describe } from "../dom/describe";
import { lineage, styleOf } from "../dom/tree";
import { elementAt, hiddenReason, rectOf } from "../dom/visibility";

/** In CSS pixels from the viewport's corner. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Subject = "viewport" | "page" | Area | Element;

export interface Framing {
  /** The root element, or an element that is drawn by itself. */
  root: Element;
  area: Area;
  /** Image pixels per CSS pixel. */
  scale: number;
}

const LONGEST_SIDE = 2000;
/** A model pays for pixels, so only an image within this size gets a dense screen's extra ones. */
const DENSE_SIDE = 1000;
/** Drawing more would freeze the page for about as long as a command may take. */
const MOST_ELEMENTS = 15_000;
const SAMPLED_POINTS = [
  [0.5, 0.5],
  [0.15, 0.3],
  [0.85, 0.7],
  [0.7, 0.1],
  [0.3, 0.9],
] as const;

export function frame(subject: Subject): Framing {
  const area = areaOf(subject);
  if (area.width < 1 || area.height < 1) throw new Error("That area is empty. Choose a larger one.");
  const whole = subject === "page" ? document.documentElement : isNode(subject) ? subject : undefined;
  const count = whole?.getElementsByTagName("*").length ?? 0;
  if (count > MOST_ELEMENTS) {
    throw new Error(
      `That is ${count} elements, and a screenshot draws ${MOST_ELEMENTS}. Take the viewport or a smaller element.`,
    );
  }
  const side = Math.max(area.width, area.height);
  const scale = Math.min(Math.max(1, Math.min(devicePixelRatio, DENSE_SIDE / side)), LONGEST_SIDE / side);
  const alone = isNode(subject) && isScrolledAway(subject);
  return { root: alone ? subject : document.documentElement, area, scale };
}

/** Without its scroll bars. */
export function viewportOf(owner: Document): Area {
  const { clientWidth, clientHeight } = owner.scrollingElement ?? owner.documentElement;
  return { x: 0, y: 0, width: clientWidth, height: clientHeight };
}

export function overlap(one: Area, other: Area): Area | undefined {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The elements at a few points of the area, with their ancestors. */
export function sampleElements(area: Area, owner: Document): Element[] {
  const inView = overlap(area, viewportOf(owner));
  if (!inView) return [];
  const sampled = new Set<Element>();
  for (const [across, down] of SAMPLED_POINTS) {
    const hit = elementAt({ x: inView.x + inView.width * across, y: inView.y + inView.height * down }, owner);
    for (const element of hit ? lineage(hit) : []) if (element.ownerDocument === owner) sampled.add(element);
  }
  return [...sampled];
}

function isNode(subject: Subject): subject is Element {
  return typeof subject === "object" && "nodeType" in subject;
}

function areaOf(subject: Subject): Area {
  if (subject === "viewport") return viewportOf(document);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  if (subject === "page") return { x: -scrollX, y: -scrollY, width: scrollWidth, height: scrollHeight };
  const hidden = isNode(subject) && hiddenReason(subject);
  if (hidden) throw new Error(`${describe(subject as Element)} is hidden (${hidden}), so there is nothing to draw.`);
  const { x, y, width, height } = isNode(subject) ? rectOf(subject) : subject;
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}

/** A picture of the page would show something else where such an element lies. */
function isScrolledAway(element: Element): boolean {
  const { top, left, right, bottom } = element.getBoundingClientRect();
  const view = element.ownerDocument.defaultView ?? window;
  if (view !== window && (top < 0 || left < 0 || right > view.innerWidth || bottom > view.innerHeight)) return true;
  const clipper = clippingOf(element)?.by;
  return clipper !== undefined && /auto|scroll/.test(styleOf(clipper).overflow);
}
