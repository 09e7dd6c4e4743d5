// Puts the page's differences into a few lines.

import type { Change } from "@wire/acting";
import { captionOf, isShown, LANDMARK, subjectOf, textIn } from "./labels";
import { type Difference, Rank } from "./mutations";

/** More elements than this that changed alike are told as one. */
const MAX_ALIKE = 3;
/** Bounds the search for changes worth telling. */
const MAX_EXAMINED = 100;

export interface Summary {
  changes: Change[];
  moreChanges: number;
}

export function summarise(differences: Difference[], most: number): Summary {
  const groups = new Map<string, Difference[]>();
  for (const difference of differences) {
    const { kind, element, detail, rank } = difference;
    // A library marks a field, its wrappers and its form with the same class.
    const alike = rank === Rank.Class ? "" : `${element.localName} ${element.getAttribute("role")}`;
    const key = `${kind} ${alike} ${detail.split(/[=:]/)[0]}`;
    if (!groups.get(key)?.push(difference)) groups.set(key, [difference]);
  }
  const lines = [...groups.values()]
    .flatMap((group) => (group.length > MAX_ALIKE ? [group] : group.map((difference) => [difference])))
    .map((group) => ({ group, rank: (group[0] as Difference).rank }))
    .sort((a, b) => a.rank - b.rank);

  const changes: Change[] = [];
  let moreChanges = 0;
  let anyMajor = false;
  for (const [index, { group, rank }] of lines.entries()) {
    if (rank === Rank.Minor && anyMajor) break;
    if (changes.length === most || index >= MAX_EXAMINED) {
      moreChanges += group.length;
      continue;
    }
    for (const difference of group.slice(0, MAX_EXAMINED)) {
      const change = changeOf(difference, group.length);
      if (!change) continue;
      changes.push(change);
      anyMajor ||= rank !== Rank.Minor;
      break;
    }
  }
  return { changes, moreChanges };
}

/** False for a difference that no user could see. */
export function isNoticeable({ kind, element, detail }: Difference): boolean {
  if (element.localName === "textarea" && kind === "changed" && !detail) return false;
  if (element.matches("script,style,link,meta,template,noscript")) return false;
  return kind === "removed" || detail !== "" || isShown(element);
}

function changeOf(difference: Difference, count: number): Change | undefined {
  if (!isNoticeable(difference)) return;
  const { kind, element, detail } = difference;
  if (kind === "changed") {
    const text = detail ? (element.childElementCount > MAX_ALIKE ? "" : captionOf(element)) : textIn(element);
    const first = detail === "reordered" && element.firstElementChild;
    const order = first ? `, first is ${JSON.stringify(textIn(first))}` : "";
    return { kind, subject: subjectOf(element), text: first ? "" : text, detail: detail + order, count };
  }
  // A portal's wrapper says nothing, and the dialog in it everything.
  const landmark = element.matches(LANDMARK) ? element : element.querySelector(LANDMARK);
  const told = landmark && textIn(landmark) === textIn(element) ? landmark : element;
  const [subject, text] = [subjectOf(told), captionOf(told)];
  if (!text && /^(div|span)$/.test(subject) && !told.firstElementChild) return;
  return { kind, subject, text, detail, count };
}
