// Refs such as @e12.

import { takeRefNumber } from "./ref-numbers";
import { memoRow, type RowMemo, wasReused } from "./rows";
import { isAttached } from "./tree";

interface Referent {
  element: WeakRef<Element>;
  row: RowMemo | undefined;
}

const referents = new Map<number, Referent>();
const numbers = new WeakMap<Element, number>();
const collected = new FinalizationRegistry<number>((number) => referents.delete(number));

export function refOf(element: Element): string {
  const row = memoRow(element);
  let number = numbers.get(element);
  if (number === undefined || wasReused(referents.get(number)?.row, row)) {
    referents.delete(number ?? 0);
    number = takeRefNumber();
    numbers.set(element, number);
    collected.register(element, number);
  }
  referents.set(number, { element: new WeakRef(element), row });
  return `@e${number}`;
}

/** The ref's element, unless the ref is stale. */
export function elementOf(number: number): Element | undefined {
  const referent = referents.get(number);
  const element = referent?.element.deref();
  return element && isAttached(element) && !wasReused(referent?.row, memoRow(element)) ? element : undefined;
}
