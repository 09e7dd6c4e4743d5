// Tells whether a page kept, rewrote or rejected the text that was put in a field.

import type { FieldOutcome } from "@wire/acting";
import { collapse } from "../../dom/text";

/** A shorter text may end a field's value by chance. */
const SHORTEST_MASKED = 6;

export interface Edit {
  before: string;
  /** What the field would hold if the page changed nothing. */
  expected: string;
  after: string;
}

/** A page rejects a text when the field stays as it was, or loses some of the text's letters or digits. */
export function outcomeOfFill({ before, expected, after }: Edit): FieldOutcome {
  if (collapse(after) === collapse(expected)) return "kept";
  const [given, held] = [lettersAndDigits(expected), lettersAndDigits(after)];
  const addsPrefix = given.length >= SHORTEST_MASKED && held.endsWith(given);
  const dropsDialCode = expected.startsWith("+") && held.length >= SHORTEST_MASKED && given.endsWith(held);
  if ((given === held && given) || addsPrefix || dropsDialCode || isSameNumber(expected, after)) return "rewritten";
  if (after === before) return !expected && !held ? "kept" : "rejected";
  const namesMonth = /^\d+$/.test(given) && /\p{L}{3}/u.test(held) && /\d/.test(held);
  if (expected.trim() && !after.trim()) return "rejected";
  return holdsAll(held, given) || namesMonth ? "rewritten" : "rejected";
}

/** Keys may overwrite a mask's placeholder, or trigger an editor's shortcuts, so only what was typed is looked for. */
export function outcomeOfTyping(edit: Edit, typed: string): FieldOutcome {
  const { before, expected, after } = edit;
  if (collapse(after) === collapse(expected)) return "kept";
  if (after === before) return "rejected";
  return holdsAll(lettersAndDigits(after), lettersAndDigits(typed)) ? "rewritten" : outcomeOfFill(edit);
}

function lettersAndDigits(text: string): string {
  // An editor turns "1. " into a list's marker, which is no text.
  const unnumbered = text.replace(/^\d+\. /gm, "");
  return unnumbered
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}

/** Also when the field has rounded it to its own decimals. */
function isSameNumber(given: string, held: string): boolean {
  const spellings = [held.replace(/[^\d.-]/g, ""), held.replace(/[^\d,-]/g, "").replace(",", ".")];
  return spellings.some((spelling) => {
    const decimals = spelling.split(".")[1]?.length;
    const tolerance = decimals ? 0.51 / 10 ** decimals : 0;
    return /\d/.test(given) && spelling !== "" && Math.abs(Number(spelling) - Number(given)) <= tolerance;
  });
}

/** In any order, since a date's parts may change places. */
function holdsAll(whole: string, part: string): boolean {
  const counts = new Map<string, number>();
  for (const character of whole) counts.set(character, (counts.get(character) ?? 0) + 1);
  for (const character of part) {
    const count = counts.get(character);
    if (!count) return false;
    counts.set(character, count - 1);
  }
  return true;
}
