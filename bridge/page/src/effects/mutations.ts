// Reduces mutation records to their net result: what is different now from when the action began.

import type { ChangeKind } from "@wire/acting";
import { clip } from "../dom/text";
import { isElement, isText, isTooling, parentOf } from "../dom/tree";
import { isBookkeepingClass } from "../frameworks/class-names";
import { TEXT_SENT } from "./labels";

const STATE = /^(disabled|readonly|open|src|aria-(expanded|selected|checked|pressed|invalid|busy|current|valuenow))$/;
/** Fields are compared by their properties. React also copies a password into the value attribute. */
const IGNORED = /^(value|checked|selected|data-tabwire-hover)$/;
/** Named by a hash of their rules, so they tell nothing. */
const HASHED = /^[+-]css-/;
const HIDING_STYLE = /(^|;)\s*(display:\s*none|visibility:\s*hidden)/;

/** In falling order of interest. Minor differences are told only when there are no others. */
export enum Rank {
  Content,
  State,
  Class,
  Minor,
}

export interface Difference {
  kind: ChangeKind;
  element: Element;
  rank: Rank;
  /** Empty when the element came, went or has new text. */
  detail: string;
}

export function differencesIn(records: MutationRecord[]): Difference[] {
  /** Each node that was added or removed, with the parent that it had at first. */
  const origins = new Map<Node, Node | undefined>();
  const oldData = new Map<Node, string>();
  const oldAttributes = new Map<Element, Map<string, string | null>>();
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of records) {
    if (type === "childList") {
      for (const node of removedNodes) if (!origins.has(node)) origins.set(node, target);
      for (const node of addedNodes) if (!origins.has(node)) origins.set(node, undefined);
    } else if (attributeName) {
      const old = oldAttributes.get(target as Element) ?? new Map<string, string | null>();
      oldAttributes.set(target as Element, old.has(attributeName) ? old : old.set(attributeName, oldValue));
    } else if (!oldData.has(target)) oldData.set(target, oldValue ?? "");
  }

  /** Whether the element is on the page, and was before. */
  const persists = (element: Element | null): element is Element => {
    for (let at = element; at; at = parentOf(at)) {
      if (at.localName === "head" || (origins.has(at) && !origins.get(at))) return false;
    }
    return element?.isConnected === true && !isTooling(element);
  };

  const added: Element[] = [];
  const removed: Element[] = [];
  const reordered = new Set<Element | null>();
  const texts = new Map<Element, { before: string; after: string }>();
  const retext = (parent: Element | null, before: string, after: string): void => {
    if (!persists(parent)) return;
    const text = texts.get(parent) ?? { before: "", after: "" };
    texts.set(parent, { before: text.before + before, after: text.after + after });
  };
  for (const [node, origin] of origins) {
    const oldParent = origin ? ((origin as ShadowRoot).host ?? (isElement(origin) ? origin : null)) : null;
    if (isText(node)) {
      retext(oldParent, oldData.get(node) ?? node.data, "");
      retext(parentOf(node), "", node.data);
    } else if (!isElement(node) || isTooling(node)) continue;
    else if (!node.isConnected) persists(oldParent) && removed.push(node);
    else if (origin) reordered.add(parentOf(node));
    else if (persists(parentOf(node))) added.push(node);
  }
  for (const [node, before] of oldData) {
    if (isText(node) && !origins.has(node)) retext(parentOf(node), before, node.data);
  }

  const rebuilt = rebuiltAlike(added, removed, reordered);
  const content = (kind: ChangeKind, elements: Iterable<Element>, detail = ""): Difference[] =>
    [...elements]
      .filter((at) => !rebuilt.has(at) && !isRipple(at))
      .map((element) => ({ kind, element, rank: Rank.Content, detail }));
  const retexted = [...texts].filter(([, { before, after }]) => before.trim() !== after.trim());
  return [
    ...content("removed", removed),
    ...content("added", added),
    ...content("changed", new Map(retexted).keys()),
    ...content("changed", [...reordered].filter(persists), "reordered"),
    ...[...oldAttributes].flatMap(([element, old]) =>
      persists(element) ? [...old].flatMap(([name, before]) => attributeDifference(element, name, before)) : [],
    ),
  ];
}

export function isRipple(element: Element): boolean {
  return element.matches("[class*=ripple i]:not(a,button,[role])") && !element.textContent;
}

/** Elements that were replaced by their like, as by an assignment to innerHTML. Notes where their order changed. */
function rebuiltAlike(added: Element[], removed: Element[], reordered: Set<Element | null>): Set<Element> {
  const rebuilt = new Set<Element>();
  if (added.length === 0 || removed.length === 0) return rebuilt;
  const places = new Map<string, number[]>();
  for (const [place, element] of [...removed.entries()].reverse()) {
    const { outerHTML } = element;
    if (!places.get(outerHTML)?.push(place)) places.set(outerHTML, [place]);
  }
  let last = -1;
  for (const element of added) {
    const place = places.get(element.outerHTML)?.pop();
    if (place === undefined) continue;
    rebuilt.add(element).add(removed[place] as Element);
    if (place < last) reordered.add(parentOf(element));
    last = place;
  }
  return rebuilt;
}

function attributeDifference(element: Element, name: string, before: string | null): Difference[] {
  const after = element.getAttribute(name);
  // A floating label only echoes its field.
  const isPaint =
    (/^(class|style)$/.test(name) && isRipple(element)) || (name === "class" && element.matches("label[for],legend"));
  if (after === before || IGNORED.test(name) || isPaint) return [];
  const hides = (value: string | null): boolean =>
    name === "style"
      ? HIDING_STYLE.test(value ?? "")
      : name === "hidden"
        ? value !== null
        : name === "open" && element.localName === "dialog" && value === null;
  if (hides(before) !== hides(after)) {
    return [{ kind: hides(after) ? "removed" : "added", element, rank: Rank.Content, detail: "" }];
  }
  let rank = STATE.test(name) ? Rank.State : Rank.Minor;
  let detail = after === null ? `no longer ${name}` : after ? `${name}=${after}` : name;
  if (name === "class" || name === "style") {
    const [old, now] = [before, after].map((value) => (value ?? "").split(name === "class" ? /\s+/ : /;\s*/));
    const only = (sign: string, these: string[] = [], others: string[] = []): string[] =>
      these.filter((part) => part && !others.includes(part)).map((part) => sign + part);
    const delta = [...only("+", now, old), ...only("-", old, now)].filter((part) => !isBookkeepingClass(part.slice(1)));
    if (delta.length === 0) return [];
    const telling = delta.filter((part) => !HASHED.test(part));
    if (name === "class" && telling.length > 0) rank = Rank.Class;
    detail = `${name} ${(telling.length > 0 ? telling : delta).join(" ")}`;
  }
  return [{ kind: "changed", element, rank, detail: clip(detail, TEXT_SENT) }];
}
