// What the browser's console shows although the app never logged it.

import type { ConsoleMethod } from "@wire/events";
import { DRAWING_HELPER, hubUrl, isOwnUrl } from "../core/address";
import { cap } from "../core/cap";
import { quietly, type Realm } from "../core/native";
import { emit } from "../core/outbox";
import { stackOf } from "../core/stack";
import { justThrown, listen } from "../core/wrap";
import { crashedComponent } from "../frameworks";
import { serialize } from "../values/serialize";

function report(method: ConsoleMethod, what: unknown, place?: string): void {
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

export function reportFailedLoad(what: string, url: string, status?: number): void {
  if (!isOwnUrl(url)) report("resource", `Failed to load ${what} ${cap(url)}${status ? ` (${status})` : ""}`);
}

export function captureErrors(realm: Realm): void {
  listen<ErrorEvent>(realm, "error", (event) => {
    if (event.target === realm) {
      const muted = event.message === "Script error." ? justThrown() : undefined;
      report("uncaught", event.error ?? muted ?? event.message, frameAt(event.filename, event.lineno, event.colno));
      return;
    }
    const { localName, currentSrc, src, href } = event.target as HTMLImageElement & {
      href?: string | SVGAnimatedString;
    };
    const url = currentSrc || src || (typeof href === "object" ? href.baseVal : href);
    // An empty `src` reads as the page's own address.
    if (!url || url === realm.document.baseURI || !event.isTrusted) return;
    const timing = realm.performance.getEntriesByName(url).pop() as PerformanceResourceTiming | undefined;
    reportFailedLoad(`<${localName}>`, url, timing?.responseStatus);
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
}
