// The style rules that can reach an element, and what is known of the file that each came from.

import type { Sheet } from "@wire/source";
import { rulesIn, sheetsOf } from "../../dom/stylesheets";
import type { Root } from "../../dom/tree";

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
  const own = element.getRootNode() as Root;
  const roots = [own, element.shadowRoot, element.assignedSlot?.getRootNode(), (own as ShadowRoot).host?.getRootNode()];
  const found = rulesIn(roots.flatMap((root) => (root ? sheetsOf(root as Root) : [])));
  const rules: StyleRule[] = [];
  for (const { rule, sheet, parents } of found.rules) {
    const selectors = [...parents, rule].flatMap(({ selectorText }) => selectorText ?? []);
    if (!rule.style || selectors.length === 0) continue;
    const inScopeRule = parents.some((parent) => "start" in parent);
    const plain = !inScopeRule && selectors.length === 1 && !/:host|::slotted|::part/.test(selectors[0] ?? "");
    rules.push({ style: rule.style, sheet, selectors, plain });
  }
  // Font services' sheets style no element.
  return { rules, unreadable: new Set(found.unreadable.filter(({ href }) => !/\/\/fonts\./.test(href ?? ""))) };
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
