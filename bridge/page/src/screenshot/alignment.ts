// A copy is laid out anew, without what lies outside the area, so its boxes drift. Whatever the cause, each box is
// measured in a trial layout and brought to the size and place of its original.

import { clippingOf } from "../dom/clipping";
import { styleOf } from "../dom/tree";
import { type Area, overlap } from "./area";
import { isPlaceholder, type PageCopy, styledDiv } from "./copy";
import type { TrialLayout } from "./trial-layout";

/** In CSS pixels: what is corrected, and what is reported if it remains. */
const CORRECTED_FROM = 0.2;
/** Text is painted at whole pixels, so even this can move a line by one. */
const SPACED_FROM = 0.02;
const REPORTED_FROM = 3;
/** A correction can move other boxes, which the next round then finds. */
const OFFSET_ROUNDS = 3;
const SPACER = "data-spacer";

interface Box {
  copy: HTMLElement;
  standIn: HTMLElement;
  original: HTMLElement;
  wanted: DOMRect;
  /** The nearest box around this one. */
  parent?: Box;
  found: DOMRect;
}

type Change = () => void;

/** Returns the elements of the page that are still of the wrong size or out of place. */
export function align(page: PageCopy, { standIns }: TrialLayout, area: Area): Element[] {
  const boxes = boxesOf(page, standIns);
  const apply = (changes: Change[]): void => {
    if (changes.length === 0) return;
    for (const change of changes) change();
    for (const box of boxes) box.found = box.standIn.getBoundingClientRect();
  };
  // Each step reads everything before it writes anything, so that it costs one layout.
  apply(boxes.flatMap((box) => resize(box) ?? []));
  const firsts = firstsAfterPlaceholders(boxes, page);
  apply(firsts.flatMap((box) => addSpacer(box, standIns) ?? []));
  apply(firsts.flatMap((box) => resizeSpacer(box, page, standIns) ?? []));
  for (let round = 0; round < OFFSET_ROUNDS; round++) apply(boxes.flatMap((box) => move(box) ?? []));
  return boxes.filter((box) => isVisiblyWrong(box, area)).map((box) => box.original);
}

/** An edge outside the area, or scrolled out of its pane, may be anywhere. */
function isVisiblyWrong(box: Box, area: Area): boolean {
  if (!box.parent || Math.max(Math.hypot(...driftOf(box)), sizeError(box)) < REPORTED_FROM) return false;
  let root = box.parent;
  while (root.parent) root = root.parent;
  const { x, y, width, height } = box.found;
  const drawn = { x: x - root.found.x + root.wanted.x, y: y - root.found.y + root.wanted.y, width, height };
  const shown = overlap(area, clippingOf(box.original)?.by.getBoundingClientRect() ?? area);
  const [one, other] = [box.wanted, drawn].map((rect) => shown && overlap(rect, shown));
  if (!one || !other) return one !== other;
  return (["x", "y", "width", "height"] as const).some((key) => Math.abs(one[key] - other[key]) >= REPORTED_FROM);
}

/** Text and the boxes that break across lines or columns follow from the boxes around them, and are left alone. */
function boxesOf(page: PageCopy, standIns: TrialLayout["standIns"]): Box[] {
  const nearest = new Map<Element | null, Box | undefined>();
  const boxes: Box[] = [];
  for (const [copy, standIn] of standIns) {
    const parent = nearest.get(copy.parentElement);
    nearest.set(copy, parent);
    const original = page.originals.get(copy);
    const wanted = original && page.boxes.get(original);
    if (!wanted || (wanted.width === 0 && wanted.height === 0)) continue;
    const isInline =
      standIn.localName !== "svg" && /^(inline|ruby|table-column)(-group)?$/.test(styleOf(standIn).display);
    if (isInline) continue;
    const box = { copy, standIn, original, wanted, parent, found: standIn.getBoundingClientRect() };
    const differs = sizeError(box) >= CORRECTED_FROM;
    if (differs && (original.getClientRects().length > 1 || standIn.getClientRects().length === 0)) continue;
    nearest.set(copy, box);
    boxes.push(box);
  }
  return boxes;
}

/** How far a box must move within its parent, in the viewport's pixels. */
function driftOf({ wanted, found, parent }: Box): [number, number] {
  if (!parent) return [0, 0];
  return [
    wanted.x - parent.wanted.x - (found.x - parent.found.x),
    wanted.y - parent.wanted.y - (found.y - parent.found.y),
  ];
}

/** The viewport's pixels per CSS pixel inside a box, which transforms and `zoom` change. */
function scaleInside(box: Box | undefined): number {
  const width = box?.standIn.offsetWidth;
  return box && width && Math.abs(box.found.width - width) > 1 ? box.found.width / width : 1;
}

function setStyle(elements: (HTMLElement | undefined)[], css: Record<string, string>): Change {
  return () => {
    for (const element of elements) {
      for (const [property, value] of Object.entries(css)) element?.style.setProperty(property, value, "important");
    }
  };
}

function fixedSize(side: "width" | "height", pixels: number): Record<string, string> {
  return { [side]: `${pixels}px`, [`min-${side}`]: `${pixels}px`, [`max-${side}`]: `${pixels}px` };
}

function sizeError({ wanted, found }: Box): number {
  return Math.max(Math.abs(wanted.width - found.width), Math.abs(wanted.height - found.height));
}

function resize(box: Box): Change | undefined {
  if (sizeError(box) < CORRECTED_FROM) return undefined;
  const { copy, standIn, original, wanted } = box;
  // The offset sizes are rounded, but ignore transforms.
  const { offsetWidth = wanted.width, offsetHeight = wanted.height } = original;
  const isTransformed = Math.abs(offsetWidth - wanted.width) >= 1 || Math.abs(offsetHeight - wanted.height) >= 1;
  return setStyle([copy, standIn], {
    "box-sizing": "border-box",
    ...fixedSize("width", isTransformed ? offsetWidth : wanted.width),
    ...fixedSize("height", isTransformed ? offsetHeight : wanted.height),
  });
}

/** For each run of content that follows placeholders, its first box that is in the normal flow. */
function firstsAfterPlaceholders(boxes: Box[], page: PageCopy): Box[] {
  const firsts = new Map<Element | null, Box>();
  for (const box of boxes) {
    const holder = box.copy.parentElement;
    if (firsts.has(holder) || !followsPlaceholder(box.copy, page)) continue;
    const { position, float } = styleOf(box.original);
    if (/^(static|relative)$/.test(position) && float === "none") firsts.set(holder, box);
  }
  return [...firsts.values()];
}

function followsPlaceholder(copy: Element, page: PageCopy): boolean {
  for (let at = copy.previousElementSibling; at; at = at.previousElementSibling) {
    if (isPlaceholder(at, page)) return true;
  }
  return false;
}

/** Two boxes whose margins collapse with no others, so that the one between them moves what follows by just that much. */
function addSpacer(box: Box, standIns: TrialLayout["standIns"]): Change | undefined {
  const holder = box.standIn.parentElement as HTMLElement;
  const { display, columnCount, columnWidth } = styleOf(holder);
  const isBlock = /^(block|flow-root|inline-block|list-item)$/.test(display) && columnCount === columnWidth;
  if (!isBlock || Math.abs(driftOf(box)[1]) < SPACED_FROM) return undefined;
  return () => {
    const [spacer, standIn] = [box.copy.parentElement, holder].map((parent) => {
      const pair = [styledDiv("all:initial;display:flow-root"), styledDiv("all:initial;display:flow-root")];
      parent?.prepend(...pair);
      return pair[0] as HTMLElement;
    });
    standIns.set(spacer as HTMLElement, standIn as HTMLElement);
    spacer?.setAttribute(SPACER, "");
  };
}

/** This moves text too, and unlike `move` leaves the order of painting as it is. */
function resizeSpacer(box: Box, page: PageCopy, standIns: TrialLayout["standIns"]): Change | undefined {
  const drift = driftOf(box)[1] / scaleInside(box.parent);
  if (Math.abs(drift) < SPACED_FROM) return undefined;
  const spacer = box.copy.parentElement?.firstElementChild as HTMLElement;
  if (spacer.hasAttribute(SPACER)) return setStyle([spacer, standIns.get(spacer)], { "margin-bottom": `${drift}px` });
  // A table or a flex box has no place for a spacer, so the rows above share the difference.
  const rows = [...(box.copy.parentElement?.children ?? [])].filter((child): child is HTMLElement => {
    const standIn = isPlaceholder(child, page) && standIns.get(child);
    return Boolean(standIn && standIn.getBoundingClientRect().bottom <= box.found.top + 1);
  });
  const changes = rows.map((row) => {
    const height = Number.parseFloat(row.style.height) + drift / rows.length;
    return setStyle([row, standIns.get(row)], fixedSize("height", height));
  });
  return () => {
    for (const change of changes) change();
  };
}

function move(box: Box): Change | undefined {
  const drift = driftOf(box);
  if (Math.hypot(...drift) < CORRECTED_FROM) return undefined;
  const [x, y] = drift.map((distance) => distance / scaleInside(box.parent)) as [number, number];
  const style = styleOf(box.standIn);
  const plus = (property: string, distance: number): string =>
    `${(Number.parseFloat(style.getPropertyValue(property)) || 0) + distance}px`;
  const both = [box.copy, box.standIn];
  if (style.position === "static") {
    // A z-index that had no effect must not begin to have one.
    const isItem = /flex|grid/.test(styleOf(box.standIn.parentElement as Element).display);
    return setStyle(both, {
      position: "relative",
      inset: `${y}px ${-x}px ${-y}px ${x}px`,
      "z-index": isItem ? style.zIndex : "auto",
    });
  }
  return setStyle(both, {
    top: plus("top", y),
    right: plus("right", -x),
    bottom: plus("bottom", -y),
    left: plus("left", x),
  });
}
