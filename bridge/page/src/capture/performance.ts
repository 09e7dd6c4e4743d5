// How long the page took to load, and whatever was slow afterwards.

import type { PerformanceEvent } from "@wire/events";
import { isToolingUrl } from "../core/address";
import { cap } from "../core/cap";
import { now, quietly } from "../core/native";
import { emit } from "../core/outbox";

const SLOW_RESOURCE_MS = 1000;
const LONG_TASK_MS = 200;

const { round } = Math;

function observe<Timing extends PerformanceEntry>(
  type: string,
  toEvent: (entry: Timing) => PerformanceEvent | undefined,
): void {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      const event = quietly(() => toEvent(entry as Timing));
      const ts = round(now() - performance.now() + entry.startTime + entry.duration);
      if (event) emit({ type: "performance", ...event }, ts);
    }
  }).observe({ type, buffered: true });
}

export function capturePerformance(): void {
  observe<PerformanceNavigationTiming>("navigation", ({ loadEventEnd, responseStart, domContentLoadedEventEnd }) => {
    if (!loadEventEnd) return undefined;
    return {
      kind: "load",
      duration: round(loadEventEnd),
      firstByte: round(responseStart),
      domReady: round(domContentLoadedEventEnd),
      resources: performance.getEntriesByType("resource").filter(({ name }) => !isToolingUrl(name)).length,
    };
  });
  observe<PerformanceResourceTiming>("resource", ({ name, initiatorType, duration }) => {
    const isListed = initiatorType === "fetch" || initiatorType === "xmlhttprequest" || isToolingUrl(name);
    if (duration < SLOW_RESOURCE_MS || isListed) return undefined;
    return { kind: "slow_resource", url: cap(name), duration: round(duration) };
  });
  observe("longtask", ({ duration }) =>
    duration < LONG_TASK_MS ? undefined : { kind: "long_task", duration: round(duration) },
  );
}
