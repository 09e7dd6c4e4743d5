// Which declaration wins. The browser itself is asked, so layers, queries, scopes and specificity are all its own.

import type { Declaration, Winner } from "@wire/source";
import { quietly } from "../../core/native";
import { describe } from "../../dom/describe";
import { clip } from "../../dom/text";
import { lineage, styleOf } from "../../dom/tree";
import { equivalentsOf, isInherited, longhandsOf, settersOf } from "./properties";
import { originOf, type Rules, rulesAround, type StyleRule } from "./sheets";

/** Put beside each competing declaration for a moment. It draws nothing, and so starts no transition. */
const MARKER = "--tabwire-rule";

/** Answers for one inspection, during which the stylesheets stay as they are. */
export class Cascade {
  readonly unreadable = new Set<CSSStyleSheet>();
  readonly #rules = new Map<Node, Rules>();

  /** One declaration for a property, or several where the longhands of a shorthand are set apart. */
  declarations(element: Element, property: string): Declaration[] {
    const found = longhandsOf(property).map((longhand) => ({ longhand, ...this.#inherited(element, longhand) }));
    const set = found.filter(({ by }) => by);
    const distinct = set.filter(({ by }, index) => set.findIndex((other) => other.by === by) === index);
    const whole = distinct.length <= 1 && (set.length === 0 || set.length === found.length);
    return (whole ? found.slice(0, 1) : distinct).map(({ longhand, at, winner }) => ({
      property: whole ? property : longhand,
      value: clip(styleOf(element).getPropertyValue(whole ? property : longhand), 200),
      from: at === element ? undefined : describe(at),
      winner,
    }));
  }

  #inherited(element: Element, longhand: string): { at: Element; by?: object; winner: Winner } {
    const value = styleOf(element).getPropertyValue(longhand);
    for (const at of isInherited(longhand) ? lineage(element) : [element]) {
      // The browser's own sheet breaks inheritance, as it does for a button's colour.
      if (at.ownerDocument !== element.ownerDocument || styleOf(at).getPropertyValue(longhand) !== value) break;
      const found = this.#own(at, longhand);
      if (found) return { at, ...found };
    }
    return { at: element, winner: { kind: "default" } };
  }

  #own(element: Element, longhand: string): { by: object; winner: Winner } | undefined {
    const equivalents = equivalentsOf(longhand, styleOf(element).direction);
    const declared = (style: CSSStyleDeclaration): string[] => [...style].filter((name) => equivalents.includes(name));
    const isImportant = (style: CSSStyleDeclaration): boolean =>
      declared(style).some((name) => style.getPropertyPriority(name));
    const { rules } = this.#rulesAround(element);
    const candidates = rules.filter((rule) => mayMatch(rule, element) && declared(rule.style).length > 0);
    const rule = winnerAmong(candidates, element, isImportant);
    const inline = (element as HTMLElement).style;
    const ruleIsImportant = rule && isImportant(rule.style);
    if (inline && declared(inline).length > 0 && isImportant(inline)) return { by: inline, winner: { kind: "inline" } };
    if (!ruleIsImportant && isAnimated(element, longhand)) return { by: element, winner: { kind: "animation" } };
    if (!ruleIsImportant && inline && declared(inline).length > 0) return { by: inline, winner: { kind: "inline" } };
    if (!rule) return undefined;
    const { sheet, selectors } = rule;
    const alike = rules.filter(
      (other) => other.sheet === sheet && `${other.selectors}` === `${selectors}` && declared(other.style).length > 0,
    );
    const place = { selectors, ordinal: alike.indexOf(rule), count: alike.length };
    return { by: rule, winner: { kind: "rule", sheet: originOf(sheet), setters: settersOf(equivalents), ...place } };
  }

  #rulesAround(element: Element): Rules {
    const key = element.shadowRoot || element.assignedSlot ? element : element.getRootNode();
    const rules = this.#rules.get(key) ?? rulesAround(element);
    this.#rules.set(key, rules);
    for (const sheet of rules.unreadable) this.unreadable.add(sheet);
    return rules;
  }
}

function mayMatch({ plain, selectors }: StyleRule, element: Element): boolean {
  return !plain || (quietly(() => element.matches(selectors[0] as string)) ?? true);
}

function winnerAmong(
  candidates: StyleRule[],
  element: Element,
  isImportant: (style: CSSStyleDeclaration) => boolean,
): StyleRule | undefined {
  if (candidates.length === 0) return undefined;
  // Fails from the second time on.
  quietly(() => element.ownerDocument.defaultView?.CSS.registerProperty({ name: MARKER, inherits: false }));
  try {
    for (const [index, { style }] of candidates.entries()) {
      style.setProperty(MARKER, `${index}`, isImportant(style) ? "important" : "");
    }
    return candidates[Number.parseInt(styleOf(element).getPropertyValue(MARKER), 10)];
  } finally {
    for (const { style } of candidates) style.removeProperty(MARKER);
  }
}

function isAnimated(element: Element, longhand: string): boolean {
  const key = longhand.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  return element
    .getAnimations()
    .filter((animation) => !("transitionProperty" in animation))
    .some(({ effect }) => (effect as KeyframeEffect | null)?.getKeyframes().some((frame) => key in frame));
}
