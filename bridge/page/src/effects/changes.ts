// Watches the page during an action, and tells what changed in a few lines.

import type { Change } from "@wire/acting";
import { NativeMutationObserver } from "../core/native";
import { errorsShown } from "../dom/dev-tools";
import { isSecretField } from "../dom/secrets";
import { clip } from "../dom/text";
import { isTooling, type Root, rootsBelow } from "../dom/tree";
import { captionOf, isShown, LANDMARK, subjectOf, TEXT_SENT, textIn } from "./labels";
import { type Difference, differencesIn, Rank } from "./mutations";

const MAX_CHANGES = 8;
/** More elements than this that changed alike are told as one. */
const MAX_ALIKE = 3;
/** Bounds the search for changes worth telling. */
const MAX_EXAMINED = 100;

export function allRoots(): Root[] {
  return [document, ...rootsBelow(document)];
}

export function observe(observer: MutationObserver, roots: Root[]): void {
  const everything = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
  for (const root of roots) observer.observe(root, everything);
}

function stateOf(field: HTMLInputElement): string {
  if (field.type === "checkbox" || field.type === "radio") return field.checked ? "checked" : "unchecked";
  return field.value;
}

export class ChangeWatch {
  /** Differences that leave no mutation behind, such as what a :hover rule shows. */
  readonly extra: Difference[] = [];
  private readonly records: MutationRecord[][] = [];
  private readonly fields = new Map<HTMLInputElement, string>();
  private readonly observer: MutationObserver;
  private readonly errorsBefore = new Set(errorsShown(document).map((part) => part.textContent));
  private readonly listening = new AbortController();

  constructor(changed: () => void) {
    this.observer = new NativeMutationObserver((records) => {
      this.records.push(records);
      changed();
    });
    const roots = allRoots();
    observe(this.observer, roots);
    const toggled = (event: Event): void => {
      const element = event.target as Element;
      const kind = (event as ToggleEvent).newState === "open" ? "added" : "removed";
      if (element.hasAttribute("popover")) this.extra.push({ kind, element, rank: Rank.Content, detail: "" });
    };
    for (const root of roots) {
      root.addEventListener("beforetoggle", toggled, { capture: true, signal: this.listening.signal });
      // Browsers find a lone tag name several times faster than a list of them.
      for (const tag of ["input", "select", "textarea"]) {
        for (const field of root.querySelectorAll<HTMLInputElement>(tag))
          if (field.type !== "hidden") this.accept(field);
      }
    }
  }

  /** Takes the field's present state as known. */
  accept(field: Element): void {
    this.fields.set(field as HTMLInputElement, stateOf(field as HTMLInputElement));
  }

  finish(): { changes: Change[]; moreChanges: number } {
    const records = [...this.records.flat(), ...this.observer.takeRecords()];
    this.observer.disconnect();
    this.listening.abort();
    const others = [...this.extra, ...this.fieldDifferences()].filter(({ element }) => !isTooling(element));
    return summarise([...this.newErrors(), ...differencesIn(records), ...others]);
  }

  private newErrors(): Difference[] {
    return errorsShown(document)
      .filter((part) => !this.errorsBefore.has(part.textContent))
      .map((element) => ({ kind: "added", element, rank: Rank.Content, detail: "" }));
  }

  private fieldDifferences(): Difference[] {
    return [...this.fields].flatMap(([field, before]) => {
      const state = stateOf(field);
      if (state === before || !field.isConnected || (field.type === "radio" && !field.checked)) return [];
      const value = isSecretField(field) ? "has a new value" : `value=${JSON.stringify(clip(state, TEXT_SENT))}`;
      const detail = /^(checkbox|radio)$/.test(field.type) ? state : state ? value : "emptied";
      return [{ kind: "changed", element: field, rank: Rank.State, detail }];
    });
  }
}

function summarise(differences: Difference[]): { changes: Change[]; moreChanges: number } {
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
    if (changes.length === MAX_CHANGES || index >= MAX_EXAMINED) {
      moreChanges += group.length;
      continue;
    }
    for (const difference of group.slice(0, MAX_EXAMINED)) {
      const change = tell(difference, group.length);
      if (!change) continue;
      changes.push(change);
      anyMajor ||= rank !== Rank.Minor;
      break;
    }
  }
  return { changes, moreChanges };
}

/** Nothing for a difference that no user could see. */
function tell({ kind, element, detail }: Difference, count: number): Change | undefined {
  if (element.matches("script,style,link,template,noscript,textarea") && kind === "changed" && !detail) return;
  if (element.matches("script,style,link,meta,template,noscript")) return;
  if (kind !== "removed" && !detail && !isShown(element)) return;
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
