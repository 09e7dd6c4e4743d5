// The performance audit: web vitals and the slowest resources, from what the browser has buffered since the page loaded.

import { type Metric, onCLS, onFCP, onINP, onLCP, TTFBThresholds } from "web-vitals";
import { isOwnUrl } from "../core/address";
import type { Audit, Finding } from "./finding";

const SLOWEST_LISTED = 10;
const URL_LENGTH = 1000;
/** Browsers keep this many resource timings, unless the app asks for more. */
const BUFFERED_RESOURCES = 250;

const ADVICE: Record<Metric["name"], string> = {
  TTFB: "Make the server start its answer sooner",
  FCP: "Defer the scripts and styles that block rendering",
  LCP: "Load this element sooner, or make it lighter",
  CLS: "Reserve room for whatever moves this element",
  INP: "Do less work in this element's handlers",
};

type Vital = Pick<Metric, "value" | "rating"> & { entries?: PerformanceEntry[] };

const measured = new Map<Metric["name"], Vital>();
for (const watch of [onFCP, onLCP, onCLS, onINP]) {
  watch((metric: Metric) => measured.set(metric.name, metric), { reportAllChanges: true });
}

export async function auditPerformance(): Promise<Audit> {
  await settled();
  measureWithoutTimers();
  const names = Object.keys(ADVICE) as Metric["name"][];
  const vitals: Record<string, Vital> = {};
  const findings: Finding[] = [];
  for (const name of names) {
    const vital = measured.get(name);
    if (!vital) continue;
    vitals[name] = { value: Number(vital.value.toFixed(name === "CLS" ? 3 : 0)), rating: vital.rating };
    if (vital.rating === "good") continue;
    const severity = vital.rating === "poor" ? "error" : "warning";
    findings.push({ type: `high-${name.toLowerCase()}`, severity, message: ADVICE[name], element: elementOf(vital) });
  }

  const buffered = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const resources = buffered.filter(({ name }) => !isOwnUrl(name));
  const slowest = resources.sort((a, b) => b.duration - a.duration).slice(0, SLOWEST_LISTED);
  const missing = names.filter((name) => !measured.has(name));
  const gaps = [
    missing.length > 0 &&
      `${missing.join(", ")}: not measured by this browser, in a tab that loaded hidden, or (INP) before a user's input`,
    buffered.length === BUFFERED_RESOURCES &&
      `resources after the first ${BUFFERED_RESOURCES}, which the browser drops`,
  ];
  return {
    findings,
    fields: { issues: [], vitals, resourceCount: resources.length, slowestResources: slowest.map(summarise) },
    gaps: gaps.filter((gap) => gap !== false),
  };
}

/** Resolves once the library has been through the buffered entries. */
async function settled(): Promise<void> {
  const delivery = (): Promise<void> =>
    new Promise((resolve) => {
      new PerformanceObserver((_, observer) => resolve(observer.disconnect())).observe({
        type: "navigation",
        buffered: true,
      });
    });
  // It asks for layout shifts only after it has had the first paint, and in a visible tab reads input when idle.
  for (let round = 0; round < 3; round++) await delivery();
  if (!document.hidden && "requestIdleCallback" in window) {
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 }));
  }
}

/** The library reports these two from a timer, which a hidden tab holds back. */
function measureWithoutTimers(): void {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation) {
    const value = navigation.responseStart;
    const [good, poor] = TTFBThresholds;
    measured.set("TTFB", { value, rating: value > poor ? "poor" : value > good ? "needs-improvement" : "good" });
  }
  if (measured.has("FCP") && !measured.has("CLS") && PerformanceObserver.supportedEntryTypes.includes("layout-shift")) {
    measured.set("CLS", { value: 0, rating: "good" });
  }
}

interface Attributed {
  element?: Node | null;
  target?: Node | null;
  sources?: { node?: Node | null }[];
  value?: number;
}

function elementOf({ entries = [] }: Vital): Element {
  const largestFirst = [...(entries as Attributed[])].sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const nodes = largestFirst.map((entry) => entry.element ?? entry.target ?? entry.sources?.[0]?.node);
  const node = nodes.find((each) => each?.isConnected);
  return node instanceof Element ? node : (node?.parentElement ?? document.documentElement);
}

function summarise({ name, initiatorType, duration, encodedBodySize }: PerformanceResourceTiming): object {
  // Another origin's size reads as 0 unless it allows timing.
  const bytes = encodedBodySize || undefined;
  return { url: name.slice(0, URL_LENGTH), type: initiatorType, duration: Math.round(duration), bytes };
}
