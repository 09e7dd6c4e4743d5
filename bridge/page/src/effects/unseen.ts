// The fallback for work that leaves no trace while it runs, such as an `import()` whose promise nothing waits on.

import { isOwnUrl } from "../core/address";
import { quietly } from "../core/native";

/** Enough for a local server to send a module, or for a frame or an observer to answer. */
export const USUAL_DELAY_MS = 250;
const KNOWN_IMPORT_DELAY_MS = 1000;
const UNTRACEABLE = /import\s*\(|Observer|postMessage|scroll/;
const IMPORT_STATEMENT = /(?:^|[;{}\n]|=>)\s*(?:void )?import\(\s*["'`]([^"'`$]+)["'`]\s*\)(?!\s*[.,\]])/g;

function isUnfetched(specifier: string): boolean {
  const url = quietly(() => new URL(specifier, document.baseURI).href);
  return url !== undefined && performance.getEntriesByName(url).length === 0;
}

function isAppCode(url: string): boolean {
  return !isOwnUrl(url) && !url.endsWith("/favicon.ico");
}

/** How long such work could go on in this page without a sign. */
export function unseenWorkTime(): number {
  const scripts = [...document.scripts];
  const inline = [
    ...scripts.filter(({ type }) => !type.includes("json")).map(({ text }) => text),
    ...Array.from(document.querySelectorAll("[onclick]"), (element) => element.getAttribute("onclick")),
  ].join("\n");
  for (const [, specifier = ""] of inline.matchAll(IMPORT_STATEMENT)) {
    if (isUnfetched(specifier)) return KNOWN_IMPORT_DELAY_MS;
  }
  // A page whose code is all in sight, and does nothing of the kind, needs no wait.
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const hasOtherCode =
    scripts.some(({ src, type }) => type === "module" || (src && !isOwnUrl(src))) ||
    // Some frameworks remove their script elements.
    resources.some(({ name, initiatorType }) => /^(script|other)$/.test(initiatorType) && isAppCode(name));
  return hasOtherCode || window.length > 0 || UNTRACEABLE.test(inline) ? USUAL_DELAY_MS : 0;
}
