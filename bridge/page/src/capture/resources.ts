// Files that failed to load. An element's error event tells of some, and resource timing of those that have no element
// in the document: imports, fonts, frames, workers, and whatever was asked for before this script ran.

import { isToolingUrl } from "../core/address";
import { cap } from "../core/cap";
import { quietly, type Realm } from "../core/native";
import { beforeFlush } from "../core/outbox";
import { listen } from "../core/wrap";
import { report } from "./errors";
import { giveTiming } from "./requests";

const MAX_UNPAIRED = 500;
const NAMES: Record<string, string> = { css: "url()", other: "file", fetch: "fetch", xmlhttprequest: "XHR" };

type Source = "event" | "timing";

/** By URL, the failures that only one of the two has told of so far. */
const unpaired = new Map<string, Source>();

export function reportFailedLoad(source: Source, what: string, url: string, detail?: number | string): void {
  const earlier = unpaired.get(url);
  unpaired.delete(url);
  if (isToolingUrl(url) || (earlier && earlier !== source)) return;
  if (unpaired.size === MAX_UNPAIRED) unpaired.clear();
  unpaired.set(url, source);
  report("resource", `Failed to load ${what} ${cap(url)}${detail ? ` (${detail})` : ""}`);
}

function faultOf(
  realm: Realm,
  timing: PerformanceResourceTiming & { contentType?: string },
): number | string | undefined {
  const { name, initiatorType, responseStatus, contentType } = timing;
  if (responseStatus >= 400) return responseStatus;
  if (initiatorType !== "script" && initiatorType !== "css") return undefined;
  // Dev servers answer a path that they do not know with the app's page.
  if (contentType === "text/html") return "the server sent HTML";
  if (initiatorType === "css" || responseStatus !== 0 || !name.startsWith(`${realm.origin}/`)) return undefined;
  // A script element's status is also hidden after a redirect to another origin.
  return [...realm.document.scripts].some(({ src }) => src === name) ? undefined : "no answer";
}

export function captureResources(realm: Realm): void {
  const { performance } = realm;
  const installedAt = performance.now();
  const take = (entries: PerformanceEntryList): void => {
    for (const timing of entries as PerformanceResourceTiming[]) {
      const { name, initiatorType, startTime } = timing;
      if (/^(fetch|xmlhttprequest|beacon|other|eventsource)$/.test(initiatorType)) {
        const isScripted = initiatorType !== "other" && startTime > installedAt;
        // The browser asks every site for an icon.
        if (giveTiming(timing, performance.timeOrigin) || isScripted || name.endsWith("/favicon.ico")) continue;
      }
      const fault = faultOf(realm, timing);
      if (fault) reportFailedLoad("timing", NAMES[initiatorType] ?? `<${initiatorType}>`, name, fault);
    }
  };
  const observer = new realm.PerformanceObserver((list) => quietly(() => take(list.getEntries())));
  observer.observe({ type: "resource", buffered: true });
  if (realm === window) beforeFlush(() => quietly(() => take(observer.takeRecords())));

  listen(realm, "error", (event) => {
    if (event.target === realm || !event.isTrusted) return;
    const { localName, currentSrc, src, href } = event.target as HTMLImageElement & {
      href?: string | SVGAnimatedString;
    };
    const url = currentSrc || src || (typeof href === "object" ? href.baseVal : href);
    // An empty `src` reads as the page's own address.
    if (!url || url === realm.document.baseURI) return;
    const timing = performance.getEntriesByName(url).pop() as PerformanceResourceTiming | undefined;
    reportFailedLoad("event", `<${localName}>`, url, timing && faultOf(realm, timing));
  });
}
