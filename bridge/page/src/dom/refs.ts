// Refs such as @e12. No number is given twice, so an old ref can only be stale.

import { textOf } from "./text";
import { isAttached } from "./tree";

const ROW = "tr,li,[role=row],[role=listitem],[role=option]";
const ROW_TEXT = 200;

interface Referent {
  element: WeakRef<Element>;
  /** What its row or list item said. Frameworks reuse a row's nodes for other data. */
  row: string | undefined;
}

const referents = new Map<number, Referent>();
const numbers = new WeakMap<Element, number>();
const collected = new FinalizationRegistry<number>((number) => referents.delete(number));
let next = 1;

export function refOf(element: Element): string {
  const row = rowText(element);
  let number = numbers.get(element);
  if (number === undefined || referents.get(number)?.row !== row) {
    number = next++;
    numbers.set(element, number);
    referents.set(number, { element: new WeakRef(element), row });
    collected.register(element, number);
  }
  return `@e${number}`;
}

/** The ref's element, unless the ref is stale. */
export function elementOf(number: number): Element | undefined {
  const referent = referents.get(number);
  const element = referent?.element.deref();
  return element && isAttached(element) && rowText(element) === referent?.row ? element : undefined;
}

/** Skips the numbers below `floor`, which other documents have used, and returns the first free one. */
export function reserveRefs(floor: number): number {
  next = Math.max(next, floor);
  return next;
}

function rowText(element: Element): string | undefined {
  const row = element.closest(ROW);
  return row ? textOf(row, ROW_TEXT) : undefined;
}
