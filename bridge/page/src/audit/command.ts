// The `audit` command: the audits of `window.__devtool`, and those that need a library.

import type { AuditCommand, AuditReport } from "@wire/audit";
import { ownersOf } from "../source/explain";
import { auditAccessibility } from "./accessibility";
import { auditCss } from "./css";
import { type Audit, byRule, isExposed, issueOf, type Page, pageOf, tallied } from "./finding";
import { auditSecurity } from "./security";
import { auditDom, auditQuality } from "./structure";

const AUDITS = {
  dom: auditDom,
  css: auditCss,
  security: auditSecurity,
  quality: auditQuality,
  accessibility: withAxe,
  performance: async () => (await import("./vitals")).auditPerformance(),
};

async function withAxe(page: Page): Promise<Audit> {
  try {
    const { addAxeFindings } = await import("./axe");
    const { findings, undecided } = await addAxeFindings(auditAccessibility(page).findings);
    const gaps = undecided.length > 0 ? [`${undecided.join(", ")} on some elements, where axe-core cannot decide`] : [];
    return { ...tallied(findings), gaps };
  } catch (error) {
    return { ...auditAccessibility(page), gaps: [`axe-core's rules. ${error}`] };
  }
}

export async function audit({ kind, offset, limit }: AuditCommand): Promise<AuditReport> {
  const page = pageOf(document);
  const { findings, fields, gaps = [] } = await AUDITS[kind](page);
  const frames = page.select("iframe,frame").filter(isExposed).length;
  if (frames > 0 && /^(css|security|accessibility)$/.test(kind)) gaps.push(`the content of frames (${frames})`);
  const rules = byRule(findings);
  const interleaved = rules.flatMap((found) => [...found.entries()]).sort((a, b) => a[0] - b[0]);
  const issues = await Promise.all(
    interleaved
      .slice(offset, offset + limit)
      .map(async ([, finding]) => ({ issue: issueOf(finding), owners: await ownersOf(finding.element) })),
  );
  return { fields, rules: rules.map((found) => [found[0]?.type ?? "", found.length]), issues, gaps };
}
