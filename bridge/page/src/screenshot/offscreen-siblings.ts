// The library copies the styles of every sibling of what it draws, which takes too long where there are thousands.

import type { SnapdomPlugin } from "@zumer/snapdom";
import { styleOf } from "../dom/tree";
import type { Area } from "./area";

const MANY_CHILDREN = 1000;

/** An element with very many children, of which only the rows from `first` to `last` are drawn. */
interface LongList {
  parent: HTMLElement;
  first: Element;
  last: Element;
  /** The height of the rows that are left out above. */
  gap: number;
}

export interface OffscreenSiblings {
  leftOut: Set<Element>;
  /** Puts the remaining rows back in their places. */
  plugin: SnapdomPlugin;
}

export function offscreenSiblings(area: Area): OffscreenSiblings {
  const leftOut = new Set<Element>();
  const lists = [...document.querySelectorAll<HTMLElement>("*")]
    .filter(
      (parent) =>
        parent.childElementCount > MANY_CHILDREN && /^(block|flow-root|flex|grid)$/.test(styleOf(parent).display),
    )
    .flatMap((parent) => leaveOutOffscreenRows(parent, area, leftOut) ?? []);
  const beforeRender: SnapdomPlugin["beforeRender"] = ({ nodeMap }) => {
    const copies = new Map(Array.from(nodeMap as Map<HTMLElement, Element>, ([copy, original]) => [original, copy]));
    for (const list of lists) restorePositions(list, copies);
  };
  return { leftOut, plugin: { name: "tabwire-offscreen-siblings", beforeRender } };
}

function leaveOutOffscreenRows(parent: HTMLElement, { y, height }: Area, leftOut: Set<Element>): LongList | undefined {
  const isInFlow = (child: Element): boolean => /^(static|relative)$/.test(styleOf(child).position);
  const children = [...parent.children].filter((child) => child.getClientRects().length > 0 && isInFlow(child));
  const rects = children.map((child) => child.getBoundingClientRect());
  const overlapsVertically = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > y && top < y + height && bottom > top;
  };
  const shown = children.map(
    (child) => overlapsVertically(child) || [...child.querySelectorAll("*")].some(overlapsVertically),
  );
  const startsRow = (index: number): boolean =>
    (rects[index]?.top ?? Infinity) >= (rects[index - 1]?.bottom ?? -Infinity) - 1;
  let [start, end] = [shown.indexOf(true), shown.lastIndexOf(true) + 1];
  if (start < 0) return undefined;
  while (!startsRow(start)) start--;
  while (!startsRow(end)) end++;
  for (const child of [...children.slice(0, start), ...children.slice(end)]) leftOut.add(child);
  const gap = (rects[start] as DOMRect).top - (rects[0] as DOMRect).top;
  return { parent, first: children[start] as Element, last: children[end - 1] as Element, gap };
}

function restorePositions({ parent, first, last, gap }: LongList, copies: Map<Element, HTMLElement>): void {
  const [box, start, end] = [parent, first, last].map((original) => copies.get(original));
  if (!box || !start || !end) return;
  const removeTexts = (from: Node, way: "previousSibling" | "nextSibling"): void => {
    for (let node = from[way]; node; node = node[way]) if (node.nodeType === Node.TEXT_NODE) node.nodeValue = "";
  };
  if (gap > 0) removeTexts(start, "previousSibling");
  if (last.nextElementSibling) removeTexts(end.nextSibling ?? end, "nextSibling");
  // The library wraps the content of a scrolled element.
  const holder = start.parentElement ?? box;
  const padding = holder === box ? Number.parseFloat(styleOf(parent).paddingTop) : 0;
  holder.style.paddingTop = `${padding + gap}px`;
  Object.assign(box.style, {
    boxSizing: "border-box",
    width: `${parent.offsetWidth}px`,
    height: `${parent.offsetHeight}px`,
    alignContent: "start",
  });
}
