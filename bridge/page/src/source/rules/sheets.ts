// The style rules that can reach an element, and what is known of the file that each came from.

import type { Sheet } from "@wire/source";
import { quietly } from "../../core/native";

const MAX_MAPPED_TEXT = 1 << 20;

export interface StyleRule {
  style: CSSStyleDeclaration;
  sheet: CSSStyleSheet;
  /** Those of the rules around it, then its own. */
  selectors: string[];
  /** Whether its selector can be tested against an element as it stands. */
  plain: boolean;
}

export interface Rules {
  rules: StyleRule[];
  unreadable: Set<CSSStyleSheet>;
}

/** The rules of the element's own tree, and of those whose `:host`, `::slotted` and `::part` rules may apply. */
export function rulesAround(element: Element): Rules {
  const found: Rules = { rules: [], unreadable: new Set() };
  const own = element.getRootNode() as Document | ShadowRoot;
  const roots = [own, element.shadowRoot, element.assignedSlot?.getRootNode(), (own as ShadowRoot).host?.getRootNode()];
  for (const root of roots as (Document | ShadowRoot | undefined)[]) {
    for (const sheet of root ? [...root.styleSheets, ...root.adoptedStyleSheets] : []) collectSheet(sheet, found);
  }
  return found;
}

function collectSheet(sheet: CSSStyleSheet, found: Rules): void {
  const rules = quietly(() => sheet.cssRules);
  if (rules) collect(rules, sheet, [], true, found);
  // Font services' sheets style no element.
  else if (!/\/\/fonts\./.test(sheet.href ?? "")) found.unreadable.add(sheet);
}

function collect(list: CSSRuleList, sheet: CSSStyleSheet, around: string[], plain: boolean, found: Rules): void {
  for (const rule of list) {
    const { styleSheet, selectorText, style, cssRules } = rule as Partial<CSSImportRule & CSSStyleRule>;
    if (styleSheet) collectSheet(styleSheet, found);
    const selectors = selectorText === undefined ? around : [...around, selectorText];
    if (style && selectors.length > 0) {
      const testable = plain && selectors.length === 1 && !/:host|::slotted|::part/.test(selectors[0] ?? "");
      found.rules.push({ style, sheet, selectors, plain: testable });
    }
    if (cssRules?.length) collect(cssRules, sheet, selectors, plain && !("start" in rule), found);
  }
}

export function originOf(sheet: CSSStyleSheet): Sheet {
  if (sheet.href) return { kind: "link", url: sheet.href };
  const node = sheet.ownerNode as HTMLElement | null;
  const text = node?.textContent ?? "";
  if (text.length < MAX_MAPPED_TEXT && text.includes("/*# sourceMappingURL=data:")) return { kind: "mapped", text };
  const file = node?.dataset.viteDevId;
  if (file) return { kind: "vite", file };
  // CSS-in-JS libraries mark their elements.
  if (!node || !text || Object.keys(node.dataset).length > 0) return { kind: "generated" };
  const [navigation] = node.ownerDocument.defaultView?.performance.getEntriesByType("navigation") ?? [];
  return { kind: "document", url: navigation?.name ?? node.ownerDocument.URL };
}
