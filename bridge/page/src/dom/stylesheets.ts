// The rules of a page's stylesheets.

import type { Root } from "./tree";

export interface FoundRule {
  rule: CSSRule & Partial<Pick<CSSStyleRule, "selectorText" | "style">>;
  sheet: CSSStyleSheet;
  /** The rules around it in its own sheet, outermost first. */
  parents: FoundRule["rule"][];
}

export interface FoundRules {
  rules: FoundRule[];
  /** The sheets of other origins that were loaded without CORS. */
  unreadable: CSSStyleSheet[];
}

export function sheetsOf(root: Root): CSSStyleSheet[] {
  return [...root.styleSheets, ...root.adoptedStyleSheets];
}

/** Every rule in source order, nested and imported ones included. */
export function rulesIn(sheets: CSSStyleSheet[]): FoundRules {
  const found: FoundRules = { rules: [], unreadable: [] };
  const visitRules = (rules: CSSRuleList, sheet: CSSStyleSheet, parents: CSSRule[]): void => {
    for (const rule of rules) {
      found.rules.push({ rule, sheet, parents });
      const { styleSheet, cssRules } = rule as Partial<CSSImportRule & CSSGroupingRule>;
      if (styleSheet) visitSheet(styleSheet);
      if (cssRules?.length) visitRules(cssRules, sheet, [...parents, rule]);
    }
  };
  const visitSheet = (sheet: CSSStyleSheet): void => {
    try {
      visitRules(sheet.cssRules, sheet, []);
    } catch {
      found.unreadable.push(sheet);
    }
  };
  for (const sheet of sheets) visitSheet(sheet);
  return found;
}
