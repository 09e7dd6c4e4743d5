// `window.__devtool`, and the `audit` command, which runs the same audits.

import type { AuditCommand, AuditReport } from "@wire/audit";
import type { Level } from "@wire/events";
import { cap } from "../capture/cap";
import { serialize } from "../capture/serialize";
import { isOwnUrl } from "../core/address";
import type { Feature } from "../core/feature";
import { loadModule } from "../core/lazy";
import { stringify } from "../core/native";
import { emit } from "../core/outbox";
import type * as Axe from "../lazy/axe";
import type * as Vitals from "../lazy/vitals";
import { ownersOf } from "../source/explain";
import { auditAccessibility } from "./accessibility";
import { auditCss } from "./css";
import { type Audit, byRule, issueOf, type Page, pageOf, tallied } from "./finding";
import { auditSecurity } from "./security";
import { auditDom, auditQuality } from "./structure";

/** A selector costs far more than a finding. The counts are of all, and the tool pages through all. */
const LISTED_PER_RULE = 100;

const AUDITS = {
  dom: auditDom,
  css: auditCss,
  security: auditSecurity,
  quality: auditQuality,
  accessibility: withAxe,
  performance: async () => (await loadModule<typeof Vitals>("vitals")).auditPerformance(isOwnUrl),
};

async function withAxe(page: Page): Promise<Audit> {
  try {
    const { addAxeFindings } = await loadModule<typeof Axe>("axe");
    return tallied(await addAxeFindings(auditAccessibility(page).findings));
  } catch (error) {
    return { ...auditAccessibility(page), gaps: [`axe-core's rules. ${error}`] };
  }
}

async function audit({ kind, offset, limit }: AuditCommand): Promise<AuditReport> {
  const { findings, fields, gaps = [] } = await AUDITS[kind](pageOf(document));
  const rules = byRule(findings);
  const inTurns = rules.flatMap((found) => [...found.entries()]).sort((a, b) => a[0] - b[0]);
  const issues = await Promise.all(
    inTurns
      .slice(offset, offset + limit)
      .map(async ([, finding]) => ({ issue: issueOf(finding), owners: await ownersOf(finding.element) })),
  );
  return { fields, rules: rules.map((found) => [found[0]?.type ?? "", found.length]), issues, gaps };
}

function log(message: unknown, level = "info", details?: unknown): void {
  const [shown, data] = serialize([message, details]);
  const known = /^(log|debug|warn|error)/i.exec(level)?.[0].toLowerCase() as Level | undefined;
  const text = cap(typeof shown === "string" ? shown : stringify(shown));
  emit({ type: "custom", text, level: known ?? "info", data: details === undefined ? undefined : data });
}

export const audits: Feature = {
  install(realm) {
    const exposed = (run: (page: Page) => Audit) => (): object => {
      const { findings, fields } = run(pageOf(realm.document));
      const issues = byRule(findings).flatMap((found) => found.slice(0, LISTED_PER_RULE).map(issueOf));
      return "issues" in fields ? { ...fields, issues } : fields;
    };
    const value = {
      auditDOMComplexity: exposed(auditDom),
      auditCSS: exposed(auditCss),
      auditSecurity: exposed(auditSecurity),
      auditPageQuality: exposed(auditQuality),
      auditAccessibility: exposed(auditAccessibility),
      log,
    };
    Object.defineProperty(realm, "__devtool", { value, configurable: true, writable: true });
  },
  commands: { audit },
};
