// Whether the page shows an action's result yet. That decides how long doubtful work is waited for.

import { isShown } from "./labels";
import { type Difference, Rank } from "./mutations";
import { isNoticeable } from "./summary";

export type Outcome =
  /** Nothing has changed. */
  | "none"
  /** The page says that it is working, as with a spinner. */
  | "busy"
  /** Only classes, styles and the like have changed. */
  | "restyled"
  | "result";

const MAX_EXAMINED = 20;
const BUSY_ELEMENT =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],.animate-spin,[class*=skeleton i],[class*=loading i]:not([class*=':']),[class*=loader i]";
const BUSY_TEXT = /^\s*(loading\b.{0,40}|.{1,40}(…|\.\.\.))\s*$/i;
/** States that apps set as work begins. */
const PRELIMINARY = /^(disabled$|src=)/;

export function showsBusy(element: Element): boolean {
  if (BUSY_TEXT.test(element.childElementCount < 5 ? (element.textContent ?? "") : "")) return true;
  return element.matches(BUSY_ELEMENT) || element.querySelector(BUSY_ELEMENT)?.checkVisibility() === true;
}

function announcesWork({ kind, element, detail }: Difference): boolean {
  if (kind === "removed") return false;
  return detail ? element.matches(BUSY_ELEMENT) : showsBusy(element);
}

function isResult({ rank, element, detail }: Difference): boolean {
  if (rank === Rank.Class) return !isShown(element);
  return rank <= Rank.State && !PRELIMINARY.test(detail);
}

export function outcomeOf(differences: Difference[]): Outcome {
  const ranked = [...differences].sort((a, b) => a.rank - b.rank);
  const noticed: Difference[] = [];
  for (const difference of ranked) {
    if (isNoticeable(difference) && noticed.push(difference) === MAX_EXAMINED) break;
  }
  if (noticed.length === 0) return "none";
  if (noticed.some(announcesWork)) return "busy";
  return noticed.some(isResult) ? "result" : "restyled";
}
