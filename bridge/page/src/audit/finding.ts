// What the audits share.

import type { Issue, Severity } from "@wire/audit";
import { isOwnNode, isOwnUrl } from "../core/address";
import { selectorOf } from "../dom/describe";
import { isDevTool, outsideDevTools } from "../dom/dev-tools";
import { type Root, rootsBelow } from "../dom/tree";

export interface Finding {
  type: string;
  severity: Severity;
  message: string;
  element: Element;
}

export interface Audit {
  /** Grouped by rule. */
  findings: Finding[];
  /** The result, with an empty list where its issues go. */
  fields: object;
  gaps?: string[];
}

/** The elements that match, in the document and its open shadow roots, less Tabwire's own. */
export type Select = <Found extends Element = Element>(css: string) => Found[];

export interface Page {
  document: Document;
  roots: Root[];
  select: Select;
}

export function pageOf(document: Document): Page {
  const roots = [document, ...rootsBelow(document).filter((root) => root.ownerDocument === document)];
  const isApps = (element: Element): boolean =>
    !isOwnNode(element) &&
    !isDevTool(element) &&
    !(element.localName === "script" && isOwnUrl(`${(element as HTMLScriptElement).src}`));
  const select = (css: string): Element[] =>
    roots.flatMap((root) => outsideDevTools(root, [...root.querySelectorAll(css)])).filter(isApps);
  return { document, roots, select: select as Select };
}

export function rule(type: string, severity: Severity, message: string, offenders: Element[]): Finding[] {
  return offenders.map((element) => ({ type, severity, message, element }));
}

/** Reads the attribute, since a form's properties give way to its fields' names. */
export function attribute(element: Element, name: string): string {
  return element.getAttribute(name)?.trim() ?? "";
}

export function tallied(findings: Finding[]): Audit {
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  return {
    findings,
    fields: { issues: [], count: findings.length, errors: count("error"), warnings: count("warning") },
  };
}

export function byRule(findings: Finding[]): Finding[][] {
  const types = new Set(findings.map(({ type }) => type));
  return [...types].map((type) => findings.filter((finding) => finding.type === type));
}

export function issueOf({ type, severity, element, message }: Finding): Issue {
  return { type, severity, selector: selectorOf(element), message };
}

/** Whether a screen reader would come across it. */
export function isExposed(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) && !element.closest("[aria-hidden=true],[inert]");
}
