// How long the page took to load, and whatever was slow afterwards.

import { isOwnUrl } from "../core/address";
import { now, quietly } from "../core/native";
import { emit } from "../core/outbox";
import { cap } from "./cap";
import { reportFailedLoad } from "./errors";

const SLOW_RESOURCE_MS = 1000;
const LONG_TASK_MS = 200;

function observe<Timing extends PerformanceEntry>(type: string, describe: (entry: Timing) => string | undefined): void {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      const text = quietly(() => describe(entry as Timing));
      if (text)
        emit({ type: "performance", text }, Math.round(now() - performance.now() + entry.startTime + entry.duration));
    }
  }).observe({ type, buffered: true });
}

const ms = (time: number): string => `${Math.round(time)} ms`;

export function capturePerformance(): void {
  observe<PerformanceNavigationTiming>("navigation", ({ loadEventEnd, responseStart, domContentLoadedEventEnd }) => {
    if (!loadEventEnd) return undefined;
    const resources = performance.getEntriesByType("resource").filter(({ name }) => !isOwnUrl(name));
    const steps = `first byte ${ms(responseStart)}, DOM ready ${ms(domContentLoadedEventEnd)}`;
    return `loaded in ${ms(loadEventEnd)} (${steps}), ${resources.length} resources`;
  });
  observe<PerformanceResourceTiming>("resource", ({ name, initiatorType, duration, responseStatus }) => {
    // A font or background image has no element to fire an error on.
    if (initiatorType === "css" && responseStatus >= 400) reportFailedLoad("url()", name, responseStatus);
    const isListed = initiatorType === "fetch" || initiatorType === "xmlhttprequest" || isOwnUrl(name);
    return duration < SLOW_RESOURCE_MS || isListed ? undefined : `${cap(name)} took ${ms(duration)}`;
  });
  observe("longtask", ({ duration }) => (duration < LONG_TASK_MS ? undefined : `page blocked for ${ms(duration)}`));
}
