// `window.__devtool`. Its audits are synchronous, so they cannot load on demand.

import type { Level } from "@wire/events";
import { cap } from "../core/cap";
import type { Feature } from "../core/feature";
import { stringify } from "../core/native";
import { emit } from "../core/outbox";
import { serialize } from "../values/serialize";
import { auditAccessibility } from "./accessibility";
import { auditCss } from "./css";
import { type Audit, byRule, issueOf, type Page, pageOf } from "./finding";
import { auditSecurity } from "./security";
import { auditDom, auditQuality } from "./structure";

/** A selector costs far more than a finding. The counts are of all, and the tool pages through all. */
const LISTED_PER_RULE = 100;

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
};
