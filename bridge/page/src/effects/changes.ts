// Watches the page through all the steps of a call, and tells how it differs from when the call began.

import { NativeMutationObserver } from "../core/native";
import { errorsShown } from "../dom/dev-tools";
import { isSecretField } from "../dom/secrets";
import { clip } from "../dom/text";
import { contains, isAttached, isElement, isTooling, type Root, rootsBelow } from "../dom/tree";
import { captionOf, TEXT_SENT, textIn } from "./labels";
import { type Difference, differencesIn, Rank } from "./mutations";
import { type Outcome, outcomeOf } from "./outcome";
import { type Summary, summarise } from "./summary";

const MAX_CHANGES = 8;
const MAX_CHANGES_OF_SEVERAL_STEPS = 12;
/** About as much text as a line of the report shows. */
const TEXT_SHOWN = 100;

type Fields = Map<HTMLInputElement, string>;
/** Hears of mutations as they happen, and says whether the action caused them. */
type MutationListener = (records: MutationRecord[]) => boolean;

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
  /** This step's differences that leave no mutation behind, such as what a :hover rule shows. */
  extra: Difference[] = [];
  private earlierExtra: Difference[] = [];
  /** One list for each step. */
  private readonly records: MutationRecord[][] = [];
  /** Those of this step that its action caused. */
  private caused: MutationRecord[] = [];
  private causedDifferences: Difference[] | undefined;
  private readonly fields: Fields = new Map();
  private fieldsBeforeStep: Fields = new Map();
  private listener: MutationListener = () => false;
  private readonly observer = new NativeMutationObserver((records) => this.take(records));
  private readonly errorsBefore = new Set(errorsShown(document).map((part) => part.textContent));
  private readonly listening = new AbortController();

  beginStep(listener: MutationListener): void {
    this.take(this.observer.takeRecords());
    this.listener = listener;
    this.records.push([]);
    this.caused = [];
    this.causedDifferences = undefined;
    this.earlierExtra = this.netExtra();
    this.extra = [];
    this.fieldsBeforeStep = new Map();
    const roots = allRoots();
    observe(this.observer, roots);
    const options = { capture: true, signal: this.listening.signal };
    for (const root of roots) {
      root.addEventListener("beforetoggle", this.noteToggle, options);
      root.addEventListener("load", this.noteFrameLoad, options);
      // Browsers find a lone tag name several times faster than a list of them.
      for (const tag of ["input", "select", "textarea"]) {
        for (const field of root.querySelectorAll<HTMLInputElement>(tag)) {
          if (field.type === "hidden") continue;
          const state = stateOf(field);
          this.fieldsBeforeStep.set(field, state);
          if (!this.fields.has(field)) this.fields.set(field, state);
        }
      }
    }
  }

  /** Takes the field's present state as known. */
  accept(field: Element): void {
    this.fields.set(field as HTMLInputElement, stateOf(field as HTMLInputElement));
  }

  /** Of this step alone, and without what the page did by itself meanwhile. */
  outcome(): Outcome {
    this.causedDifferences ??= differencesIn(this.caused);
    return outcomeOf([
      ...this.causedDifferences,
      ...ofTheApp([...this.extra, ...fieldDifferences(this.fieldsBeforeStep)]),
    ]);
  }

  /** The elements that this step's action added, or whose attributes it changed. */
  changedElements(): Set<Element> {
    const elements = new Set<Element>();
    for (const { type, target, addedNodes } of this.caused) {
      if (type === "attributes") elements.add(target as Element);
      for (const node of addedNodes) if (isElement(node)) elements.add(node);
    }
    return elements;
  }

  summary(): Summary {
    this.take(this.observer.takeRecords());
    const isSingle = this.records.length === 1;
    const isAllCaused = isSingle && this.records[0]?.length === this.caused.length;
    const mutations = (isAllCaused && this.causedDifferences) || netDifferences(this.records);
    const differences = [
      ...this.newErrors(),
      ...mutations,
      ...ofTheApp([...this.netExtra(), ...fieldDifferences(this.fields)]),
    ];
    return summarise(differences, isSingle ? MAX_CHANGES : MAX_CHANGES_OF_SEVERAL_STEPS);
  }

  stop(): void {
    this.observer.disconnect();
    this.listening.abort();
  }

  private newErrors(): Difference[] {
    return errorsShown(document)
      .filter((part) => !this.errorsBefore.has(part.textContent))
      .map((element) => ({ kind: "added", element, rank: Rank.Content, detail: "" }));
  }

  private take(records: MutationRecord[]): void {
    if (records.length === 0) return;
    for (const record of records) this.records.at(-1)?.push(record);
    if (!this.listener(records)) return;
    for (const record of records) this.caused.push(record);
    this.causedDifferences = undefined;
  }

  /** A later one replaces an earlier one of its kind, and the hiding of a popover cancels its showing. */
  private netExtra(): Difference[] {
    const net: Difference[] = [];
    for (const later of [...this.earlierExtra, ...this.extra]) {
      const isFocus = later.kind === "focused";
      const index = net.findIndex(({ kind, element }) =>
        kind === "focused" ? isFocus : !isFocus && element === later.element,
      );
      const [earlier] = index < 0 ? [] : net.splice(index, 1);
      if (!earlier || earlier.kind === later.kind || earlier.kind === "changed") net.push(later);
    }
    return net.filter(({ kind, element }) => kind === "removed" || isAttached(element));
  }

  private readonly noteToggle = (event: Event): void => {
    const element = event.target as Element;
    const kind = (event as ToggleEvent).newState === "open" ? "added" : "removed";
    if (element.hasAttribute("popover")) this.extra.push({ kind, element, rank: Rank.Content, detail: "" });
  };

  private readonly noteFrameLoad = ({ target }: Event): void => {
    const element = target as HTMLIFrameElement;
    if (!/^i?frame$/.test(element.localName) || !element.checkVisibility()) return;
    const loaded = element.contentDocument;
    const detail = `loaded ${loaded ? loaded.location.pathname : "a page of another origin"}`;
    this.extra.push({ kind: "changed", element, rank: Rank.Content, detail });
  };
}

/**
 * What is different after all the steps. An element that one step added is told by its label or the start of its text,
 * so what later steps changed inside it is told too.
 */
function netDifferences(steps: MutationRecord[][]): Difference[] {
  const differences = differencesIn(steps.flat());
  for (const [index, records] of steps.slice(0, -1).entries()) {
    const addedThen = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
    const containers = differences
      .filter(({ kind, element }) => kind === "added" && addedThen.has(element) && !isToldWhole(element))
      .map(({ element }) => element);
    if (containers.length === 0) continue;
    for (const later of differencesIn(steps.slice(index + 1).flat())) {
      const isNewInside = (container: Element): boolean =>
        contains(container, later.element) && (container !== later.element || later.rank === Rank.State);
      if (containers.some(isNewInside)) differences.push(later);
    }
  }
  return differences;
}

function ofTheApp(differences: Difference[]): Difference[] {
  return differences.filter(({ element }) => !isTooling(element));
}

function isToldWhole(element: Element): boolean {
  const text = textIn(element);
  return text.length <= TEXT_SHOWN && captionOf(element) === text && !element.querySelector("[role],input,button");
}

function fieldDifferences(fields: Fields): Difference[] {
  return [...fields].flatMap(([field, before]) => {
    const state = stateOf(field);
    if (state === before || !field.isConnected || (field.type === "radio" && !field.checked)) return [];
    const value = isSecretField(field) ? "has a new value" : `value=${JSON.stringify(clip(state, TEXT_SENT))}`;
    const detail = /^(checkbox|radio)$/.test(field.type) ? state : state ? value : "emptied";
    return [{ kind: "changed", element: field, rank: Rank.State, detail }];
  });
}
