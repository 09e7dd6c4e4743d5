// Makes :hover rules apply to the elements under Tabwire's pointer. Each such rule is rewritten in place to match a
// marker attribute too, which keeps its specificity and its place in the cascade.

import { rulesIn, sheetsOf } from "../../dom/stylesheets";
import { contains, lineage, type Root, rootsBelow } from "../../dom/tree";
import { Rank } from "../../effects/mutations";
import { dispatch } from "../events";
import { moveTo } from "../pointer";
import { reach } from "../reach";
import type { Step } from "../step";

const MARK = "data-tabwire-hover";
const HOVER = syntax(/:hover(?![\w-])/);
const PSEUDO_ELEMENT = syntax(/::[\w-]+(?:\([^)]*\))?/);
const PARENT = syntax(/&/);
const MARKED = syntax(/\[data-tabwire-hover\]/);
const MAX_COMPARED = 200;

interface Hovered {
  /** What the rules made visible. */
  shown: Element[];
  restyled: Element[];
  /** The URL of a stylesheet whose rules cannot be read. */
  unreadable?: string;
}

const originals = new Map<CSSStyleRule, string>();
let marked: Element[] = [];
let hovered: Element | undefined;

/** Escapes and strings come first, so that `.md\:hover\:underline` and `[href*="a&b"]` are passed over. */
function syntax(pattern: RegExp): RegExp {
  return new RegExp(String.raw`\\.|"(?:\\.|[^"\\])*"|(${pattern.source})`, "g");
}

function replacing(selector: string, pattern: RegExp, replacement: string): string {
  return selector.replace(pattern, (match, found) => (found ? replacement : match));
}

function mark(elements: Element[]): void {
  for (const element of marked) if (!elements.includes(element)) element.removeAttribute(MARK);
  for (const element of elements) element.toggleAttribute(MARK, true);
  marked = elements;
}

function endHover(): void {
  mark([]);
  for (const [rule, selector] of originals) rule.selectorText = selector;
  originals.clear();
  hovered = undefined;
  removeEventListener("pointermove", endOnRealMove, true);
}

function endOnRealMove({ isTrusted, movementX, movementY }: PointerEvent): void {
  if (isTrusted && (movementX || movementY)) endHover();
}

/** Keeps a menu open while the pointer goes to one of its items. */
export function moveHover(under: Element): void {
  if (hovered) mark(lineage(under));
}

export function endHoverUnlessOver(under: Element): void {
  if (hovered && !contains(hovered, under)) endHover();
}

export async function hover({ element, force, work, changes }: Step): Promise<undefined> {
  if (force) {
    dispatch(element, "MouseEvent", "mouseover");
    dispatch(element, "MouseEvent", "mouseenter");
    return;
  }
  const under = await moveTo(await reach(element));
  const { shown, restyled, unreadable } = startHover(element, under);
  for (const revealed of shown)
    changes.extra.push({ kind: "added", element: revealed, rank: Rank.Content, detail: "" });
  for (const styled of restyled) {
    changes.extra.push({ kind: "changed", element: styled, rank: Rank.Minor, detail: "has its :hover style" });
  }
  if (unreadable) work.notes.add(`:hover rules cannot be applied from the cross-origin stylesheet ${unreadable}`);
}

function startHover(element: Element, under: Element): Hovered {
  const roots: Root[] = [document, ...rootsBelow(document)];
  const found: Hovered = { shown: [], restyled: [] };
  const rules = roots.flatMap((root) => hoverRulesOf(root, found).map((entry) => ({ root, ...entry })));
  const matching = (): Set<Element> =>
    new Set(rules.flatMap(({ root, selector }) => matchesOf(root, selector)).slice(0, MAX_COMPARED));

  // Rewritten rules apply as soon as the marks move, so visibility is first measured with the earlier marks.
  const earlier = marked;
  mark(lineage(under));
  const affected = [...matching()];
  mark(earlier);
  const invisible = affected.filter((at) => !isVisible(at));
  mark(lineage(under));
  for (const { rule } of rules) {
    if (originals.has(rule)) continue;
    originals.set(rule, rule.selectorText);
    rule.selectorText = replacing(rule.selectorText, HOVER, `:is(:hover,[${MARK}])`);
  }
  // What fades in counts as shown, and a hidden tab would never finish the fade.
  for (const animation of affected.flatMap((at) => at.getAnimations())) {
    if ("transitionProperty" in animation) animation.finish();
  }
  hovered = element;
  addEventListener("pointermove", endOnRealMove, true);
  found.shown = invisible.filter(isVisible);
  found.restyled = affected.filter((at) => !invisible.includes(at));
  return found;
}

function isVisible(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function matchesOf(root: Root, selector: string): Element[] {
  try {
    const ofElements = replacing(selector, PSEUDO_ELEMENT, "");
    const matches = root.querySelectorAll(ofElements);
    // A list of selectors can also match what needs no hover.
    const regardless = new Set(root.querySelectorAll(replacing(ofElements, MARKED, `[${MARK}=never]`)));
    return [...matches].filter((element) => !regardless.has(element));
  } catch {
    return [];
  }
}

/** Each rule that mentions :hover, with a selector for what it matches under the marks, its outer rules included. */
function hoverRulesOf(root: Root, found: Hovered): { rule: CSSStyleRule; selector: string }[] {
  const { rules, unreadable } = rulesIn(sheetsOf(root));
  found.unreadable ??= unreadable[0]?.href ?? undefined;
  const hoverRules: { rule: CSSStyleRule; selector: string }[] = [];
  for (const { rule, parents } of rules) {
    let selector = ":root";
    for (const step of [...parents, rule]) {
      const own = originals.get(step as CSSStyleRule) ?? step.selectorText;
      if (own) selector = replacing(replacing(own, HOVER, `[${MARK}]`), PARENT, `:is(${selector})`);
    }
    if (rule.selectorText && selector.includes(MARK)) hoverRules.push({ rule: rule as CSSStyleRule, selector });
  }
  return hoverRules;
}
