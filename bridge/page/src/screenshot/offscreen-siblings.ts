// The library copies the styles of every sibling of what it draws. In a long list that is most of its work, so the rows
// outside the area are left out, and one placeholder on each side takes their room.

import type { SnapdomPlugin } from "@zumer/snapdom";
import { isElement, isText, styleOf } from "../dom/tree";
import type { Area } from "./area";
import { scrollWrapperOf, styledDiv } from "./copy";

const MANY_CHILDREN = 24;
/** So many that rows are left out even where that is less exact. */
const HUGE_CHILDREN = 1000;
/** Rows this near may throw a shadow into the area. */
const MARGIN = 50;

/** An element with many children, of which only some rows from `first` on are drawn. */
interface LongList {
  parent: HTMLElement;
  first: Element;
  /** The heights of the rows that are left out. */
  above: number;
  below: number;
}

export interface OffscreenSiblings {
  leftOut: Set<Element>;
  /** Puts the remaining rows back in their places. */
  plugin: SnapdomPlugin;
}

export function offscreenSiblings(owner: Document, area: Area): OffscreenSiblings {
  const leftOut = new Set<Element>();
  const lists: LongList[] = [];
  for (const parent of owner.querySelectorAll<HTMLElement>("*")) {
    const list = parent.childElementCount > MANY_CHILDREN && hasRows(parent) && leaveOutRows(parent, area, leftOut);
    if (list) lists.push(list);
  }
  const afterClone: SnapdomPlugin["afterClone"] = (context) => {
    // The library would go on to shrink each element that has lost a child, and to let it overflow.
    context.filter = null;
    const nodeMap = context.nodeMap as Map<HTMLElement, Element>;
    const copies = new Map(Array.from(nodeMap, ([copy, original]) => [original, copy]));
    for (const list of lists) {
      const copy = copies.get(list.parent);
      if (copy) restorePositions(list, scrollWrapperOf(copy, nodeMap) ?? copy);
    }
  };
  return { leftOut, plugin: { name: "tabwire-offscreen-siblings", afterClone } };
}

/** Whether its children run from top to bottom, in the order of the document. */
function hasRows(parent: Element): boolean {
  const { display, flexDirection, flexWrap, columnCount, columnWidth, writingMode } = styleOf(parent);
  const isReversed = `${flexDirection}${flexWrap}`.includes("reverse");
  const isPlain = !isReversed && columnCount === columnWidth && writingMode === "horizontal-tb";
  return isPlain && /^(block|flow-root|flex|grid|table-row-group)$/.test(display);
}

function leaveOutRows(parent: HTMLElement, area: Area, leftOut: Set<Element>): LongList | undefined {
  const isHuge = parent.childElementCount > HUGE_CHILDREN;
  if (!isHuge && hasRunningText(parent)) return undefined;
  const rows = Array.from(parent.children, (element) => ({ element, rect: element.getBoundingClientRect() })).filter(
    ({ element, rect }) => rect.width + rect.height > 0 && /^(static|relative)$/.test(styleOf(element).position),
  );
  const isNear = ({ top, bottom }: DOMRect): boolean =>
    bottom > area.y - MARGIN && top < area.y + area.height + MARGIN && bottom > top;
  const shown = rows.map(
    ({ element, rect }) =>
      isNear(rect) || [...element.querySelectorAll("*")].some((inner) => isNear(inner.getBoundingClientRect())),
  );
  const startsLine = (index: number): boolean =>
    (rows[index]?.rect.top ?? Infinity) >= (rows[index - 1]?.rect.bottom ?? -Infinity) - 1;
  let [start, end] = [shown.indexOf(true), shown.lastIndexOf(true) + 1];
  if (start < 0) return undefined;
  // A grid or flex box has no place for a placeholder.
  if (!isHuge && /flex|grid/.test(styleOf(parent).display)) start = 0;
  while (!startsLine(start)) start--;
  while (!startsLine(end)) end++;
  for (const { element } of [...rows.slice(0, start), ...rows.slice(end)]) leftOut.add(element);
  const [top, first, last, bottom] = [rows[0], rows[start], rows[end - 1], rows.at(-1)];
  if (!top || !first || !last || !bottom) return undefined;
  const [above, below] = [first.rect.top - top.rect.top, bottom.rect.bottom - last.rect.bottom];
  return { parent, first: first.element, above, below };
}

/** Text would wrap anew without its beginning. */
function hasRunningText(parent: Element): boolean {
  const hasText = [...parent.childNodes].some((node) => isText(node) && node.data.trim());
  return hasText || styleOf(parent.firstElementChild as Element).display === "inline";
}

function restorePositions({ parent, first, above, below }: LongList, holder: HTMLElement): void {
  if (above > 0) removeTexts(holder.firstChild, "nextSibling");
  if (below > 0) removeTexts(holder.lastChild, "previousSibling");
  const item = holder.querySelector<HTMLElement>(":scope > li");
  if (above > 0 && item) numberAsInList(item, first as HTMLLIElement);
  const style = styleOf(parent);
  if (/flex|grid/.test(style.display)) {
    holder.style.alignContent = "start";
    if (above > 0) holder.style.paddingTop = `calc(${style.paddingTop} + ${above}px)`;
    return;
  }
  const isTable = style.display === "table-row-group";
  if (above > 0) holder.prepend(placeholder(above, isTable));
  if (below > 0) holder.append(placeholder(below, isTable));
}

/** What stood between the rows that are left out. */
function removeTexts(from: Node | null, way: "previousSibling" | "nextSibling"): void {
  for (let node = from; node && !isElement(node); node = node[way]) node.nodeValue = "";
}

function numberAsInList(copy: HTMLElement, item: HTMLLIElement): void {
  const { start = 1, reversed = false, children } = item.parentElement as Partial<HTMLOListElement>;
  const items = [...(children ?? [])].filter((child) => child.localName === "li");
  const index = items.indexOf(item);
  copy.setAttribute("value", String(item.value || (reversed ? items.length - index : start + index)));
}

function placeholder(height: number, isTable: boolean): HTMLElement {
  return styledDiv(`all:initial;visibility:hidden;display:${isTable ? "table-row" : "block"};height:${height}px`);
}
