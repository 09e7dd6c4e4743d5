// The audits of the document's size and of its basic parts.

import { idOf } from "../dom/describe";
import { hostOf } from "../dom/tree";
import { type Audit, attribute, isExposed, type Page, rule } from "./finding";

export function auditDom({ roots, select }: Page): Audit {
  const elements = select("*");
  const depths = new Map<Element | null, number>();
  let maxDepth = 0;
  // A parent or host comes before its children.
  for (const element of elements) {
    const depth = (depths.get(element.parentElement ?? hostOf(element.getRootNode())) ?? 0) + 1;
    depths.set(element, depth);
    maxDepth = Math.max(maxDepth, depth);
  }
  // Each shadow root has ids of its own.
  const withId = '[id]:not([id=""])';
  const repeated = roots.flatMap((root) => {
    const seen = new Set<string>();
    return [...root.querySelectorAll(withId)].map(idOf).filter((id) => seen.has(id) || !seen.add(id));
  });
  const count = (css: string): number => select(css).length;
  return {
    findings: [],
    fields: {
      totalElements: elements.length,
      maxDepth,
      duplicateIds: [...new Set(repeated)],
      elementsWithId: count(withId),
      forms: count("form"),
      images: count("img"),
      links: count("a[href]"),
      scripts: count("script"),
      stylesheets: count("style,link[rel~=stylesheet i]"),
      iframes: count("iframe"),
    },
  };
}

export function auditQuality({ document, select }: Page): Audit {
  const html = document.documentElement;
  const meta = (name: string): string =>
    select(`meta[name=${name} i]`).map((tag) => attribute(tag, "content"))[0] ?? "";
  const [title, lang, viewport] = [document.title.trim(), attribute(html, "lang"), meta("viewport")];
  const headings = select("h1");
  const unless = (present: unknown, parent: Element | null): Element[] => (present ? [] : [parent ?? html]);
  const { head, body } = document;
  const findings = [
    rule(
      "missing-viewport",
      "warning",
      'Add <meta name="viewport" content="width=device-width">',
      unless(viewport, head),
    ),
    rule("missing-description", "info", 'Add <meta name="description">', unless(meta("description"), head)),
    rule("missing-h1", "warning", "Add one <h1>", unless(headings[0], body)),
    rule("multiple-h1", "info", "Keep one <h1>, and make this an <h2>", headings.filter(isExposed).slice(1)),
    rule("missing-lang", "warning", "Add a lang attribute", unless(lang, html)),
    rule("missing-title", "error", "Add a <title> with text", unless(title, head)),
  ].flat();
  return {
    findings,
    fields: { issues: [], count: findings.length, title, lang: lang || null, viewport: viewport || null },
  };
}
