// What the browser's console shows although the app never logged it.

import type { ConsoleMethod } from "@wire/events";
import { DRAWING_HELPER, hubUrl, isOwnUrl } from "../core/address";
import { cap } from "../core/cap";
import { quietly, type Realm } from "../core/native";
import { beforeFlush, emit } from "../core/outbox";
import { stackOf } from "../core/stack";
import { justThrown, listen } from "../core/wrap";
import { crashedComponent } from "../frameworks";
import { serialize } from "../values/serialize";

export function report(method: ConsoleMethod, what: unknown, place?: string): void {
  const stack = quietly(() => stackOf(what)) ?? place;
  emit({
    type: "console",
    level: "error",
    method,
    args: serialize([what]),
    stack,
    component: quietly(crashedComponent),
  });
}

/** A stack of one frame, for an error that has none. */
function frameAt(url: string, line: number, column: number): string | undefined {
  return url && line ? `    at ${cap(url)}:${line}:${column}` : undefined;
}

/** A worker's error goes on to the window, unless the app prevents that. */
let workerMessage: string | undefined;

export function reportWorkerError({ message, filename, lineno, colno }: ErrorEvent): void {
  workerMessage = message;
  report("worker", message, frameAt(filename, lineno, colno));
}

interface ReportFields {
  message?: string;
  blockedURL?: string;
  disposition?: string;
  sourceFile: string;
  lineNumber: number;
  columnNumber: number;
}

/** Deprecations, interventions and breaches of a policy. Those of the CSP have an event of their own. */
function observeReports(realm: Realm): void {
  if (!realm.ReportingObserver) return;
  const take = (reports: Report[]): void => {
    for (const { type, body } of reports) {
      const {
        message,
        blockedURL,
        disposition = "enforce",
        sourceFile,
        lineNumber,
        columnNumber,
      } = body as ReportFields;
      if (type === "csp-violation" || disposition !== "enforce" || isOwnUrl(sourceFile ?? "")) continue;
      emit({
        type: "console",
        level: type === "deprecation" ? "warn" : "error",
        method: "report",
        args: [cap(`${type}: ${message ?? blockedURL}`)],
        stack: frameAt(sourceFile, lineNumber, columnNumber),
      });
    }
  };
  const observer = new realm.ReportingObserver((reports) => quietly(() => take(reports)), { buffered: true });
  observer.observe();
  if (realm === window) beforeFlush(() => quietly(() => take(observer.takeRecords())));
}

export function captureErrors(realm: Realm): void {
  listen<ErrorEvent>(realm, "error", (event) => {
    if (event.target !== realm) return;
    const isRepeat = event.message === workerMessage && !event.error;
    workerMessage = undefined;
    if (isRepeat) return;
    const muted = event.message === "Script error." ? justThrown() : undefined;
    report("uncaught", event.error ?? muted ?? event.message, frameAt(event.filename, event.lineno, event.colno));
  });
  listen<PromiseRejectionEvent>(realm, "unhandledrejection", (event) => report("unhandledrejection", event.reason));
  listen<SecurityPolicyViolationEvent>(realm, "securitypolicyviolation", (event) => {
    const { blockedURI, effectiveDirective, sourceFile, lineNumber, columnNumber } = event;
    const isDrawing = blockedURI === "data" && !sourceFile && realm.document.querySelector(`[${DRAWING_HELPER}]`);
    const isOwn = isDrawing || isOwnUrl(sourceFile) || blockedURI.replace(/^ws/, "http").startsWith(hubUrl);
    if (isOwn || event.disposition !== "enforce") return;
    const text = `The Content Security Policy's ${effectiveDirective} blocked ${blockedURI}`;
    report("csp", text, frameAt(sourceFile, lineNumber, columnNumber));
  });
  observeReports(realm);
}
