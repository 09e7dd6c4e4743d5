// Frameworks reuse a row's nodes for other data, so an element that is still there may stand for something else.

import { memoForNow } from "./memo";
import { textOf } from "./text";

const ROW = "tr,li,[role=row],[role=listitem],[role=option]";
const ROW_TEXT = 200;
/** How far above an element a row that is marked up as a plain box is looked for. */
const BOX_LEVELS = 3;

/** What an element's row said at one time. */
export interface RowMemo {
  text: string;
  neighbours: string[];
  firstText: string;
  /** Whether it is marked up as a row, and not only like the boxes beside it. */
  isMarked: boolean;
}

// One row may hold thousands of controls, and each row is also two others' neighbour.
const rowText = memoForNow((row: Element | null) => (row ? textOf(row, ROW_TEXT) : ""));
const leadingText = memoForNow(firstText);

export function memoRow(element: Element): RowMemo | undefined {
  const marked = element.closest(ROW);
  const row = marked ?? repeatedBox(element);
  if (!row) return undefined;
  const neighbours = [row.previousElementSibling, row.nextElementSibling].map(rowText);
  return { text: rowText(row), neighbours, firstText: leadingText(row), isMarked: marked !== null };
}

/** An edit changes one row and keeps its start. A removal, a sort or a new page of data does more. */
export function wasReused(then: RowMemo | undefined, now: RowMemo | undefined): boolean {
  if (!then || !now || then.text === now.text) return false;
  if (then.neighbours.includes(now.text)) return true;
  const startChanged = then.firstText !== now.firstText;
  const neighbourChanged = then.neighbours.some((text, index) => text !== now.neighbours[index]);
  return then.isMarked ? startChanged || neighbourChanged : startChanged && neighbourChanged;
}

function repeatedBox(element: Element): Element | undefined {
  let box = element.parentElement;
  for (let level = 0; box && level < BOX_LEVELS; level++, box = box.parentElement) {
    const { localName, className } = box;
    const isAlike = (other: Element | null): boolean => other?.localName === localName && other.className === className;
    if (isAlike(box.previousElementSibling) || isAlike(box.nextElementSibling)) return box;
  }
  return undefined;
}

function firstText(row: Element): string {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = (walker.currentNode as Text).data.trim();
    if (text) return text;
  }
  return "";
}
