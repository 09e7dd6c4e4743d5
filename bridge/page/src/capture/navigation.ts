// Page loads, and the changes of address that an app makes without one.

import type { NavigationKind } from "@wire/events";
import { cap } from "../core/cap";
import { emit } from "../core/outbox";
import { after, listen } from "../core/wrap";

let address = "";

function record(how: NavigationKind): void {
  address = location.href;
  emit({ type: "navigation", url: cap(address), how });
}

/** Routers call `replaceState` just to keep state, and one change can be heard of in several ways. */
function recordIfChanged(how: NavigationKind): void {
  if (location.href !== address) record(location.href.split("#")[0] === address.split("#")[0] ? "hash" : how);
}

export function captureNavigation(): void {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  record(timing?.type === "reload" || timing?.type === "back_forward" ? timing.type : "load");
  listen<PageTransitionEvent>(window, "pageshow", (event) => event.persisted && record("back_forward"));
  after(History.prototype, "pushState", () => recordIfChanged("push"));
  after(History.prototype, "replaceState", () => recordIfChanged("replace"));
  listen(window, "popstate", () => recordIfChanged("pop"));
  const { navigation } = window as { navigation?: EventTarget };
  if (!navigation) return;
  listen<Event & { navigationType: "push" | "replace" | "reload" | "traverse" }>(
    navigation,
    "currententrychange",
    ({ navigationType }) => recordIfChanged(navigationType === "traverse" ? "pop" : navigationType),
  );
}
