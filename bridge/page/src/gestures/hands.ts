import type { Hands } from "../act/hands";

/** The main script's pointer, selectors and checks. It lends them before the first gesture. */
export let hands: Hands;

export function borrow(lent: Hands): void {
  hands = lent;
}
