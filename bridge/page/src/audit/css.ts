// The audit of inline styles and !important.

import { rulesIn, sheetsOf } from "../dom/stylesheets";
import { type Audit, attribute, type Finding, type Page, rule } from "./finding";

const MOST_INLINE_STYLES = 10;
const MOST_IMPORTANT = 5;

export function auditCss({ document, roots, select }: Page): Audit {
  // Drawing programs export every shape with one, and it is no fault there.
  const styled = select("[style]:not(svg,svg *)").filter((element) => attribute(element, "style"));
  const sheets = new Set(roots.flatMap(sheetsOf));
  const unreadable: Finding[] = [];
  const important = new Map<Element, number>();

  // Counted in the text, where a shorthand is one declaration.
  const countIn = (declarations: string, owner: Element): void => {
    const count = declarations.match(/!\s*important\s*(;|$)/gi)?.length;
    if (count) important.set(owner, (important.get(owner) ?? 0) + count);
  };
  for (const sheet of sheets) {
    const owner = (sheet.ownerNode as Element | null) ?? document.documentElement;
    const found = rulesIn([sheet]);
    for (const each of found.rules) countIn(each.rule.style?.cssText ?? "", owner);
    for (const { href } of found.unreadable) {
      const message = `Add crossorigin to count ${href?.slice(0, 300)}, of another origin`;
      unreadable.push(...rule("unreadable-stylesheet", "info", message, [owner]));
    }
  }
  for (const element of styled) countIn(attribute(element, "style"), element);

  const worstFirst = [...important].sort((a, b) => b[1] - a[1]);
  const importantCount = worstFirst.reduce((sum, [, count]) => sum + count, 0);
  const findings = [
    rule(
      "excessive-inline-styles",
      "warning",
      `Move the ${styled.length} inline styles to classes; this is the first`,
      styled.length > MOST_INLINE_STYLES ? styled.slice(0, 1) : [],
    ),
    rule(
      "excessive-important",
      "warning",
      `Replace the ${importantCount} uses of !important with layers or specificity; most are here`,
      importantCount > MOST_IMPORTANT ? worstFirst.slice(0, 1).map(([owner]) => owner) : [],
    ),
    unreadable,
  ].flat();
  return {
    findings,
    fields: { issues: [], inlineStyleCount: styled.length, importantCount, stylesheetCount: sheets.size },
  };
}
