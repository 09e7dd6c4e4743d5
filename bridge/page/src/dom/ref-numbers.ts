// The numbers of refs. None is given twice in a tab, so an old ref can only be stale.

let next = 1;

export function takeRefNumber(): number {
  return next++;
}

/** Skips the numbers below `floor`, which other documents have used, and returns the first free one. */
export function reserveRefs(floor: number): number {
  if (floor > next) next = floor;
  return next;
}
