// Page loads, and the changes of address that an app makes without one.

import { emit } from "../core/outbox";
import { after, listen } from "../core/wrap";
import { cap } from "./cap";

let address = "";

function arrive(how: string): void {
  address = location.href;
  emit({ type: "navigation", url: cap(address), how });
}

/** Routers call `replaceState` just to keep state, and one move can be heard of in several ways. */
function move(how: string): void {
  if (location.href !== address) arrive(location.href.split("#")[0] === address.split("#")[0] ? "hash" : how);
}

export function captureNavigation(): void {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  arrive(timing?.type === "reload" || timing?.type === "back_forward" ? timing.type : "load");
  listen<PageTransitionEvent>(window, "pageshow", (event) => event.persisted && arrive("back_forward"));
  after(History.prototype, "pushState", () => move("push"));
  after(History.prototype, "replaceState", () => move("replace"));
  listen(window, "popstate", () => move("pop"));
  const { navigation } = window as { navigation?: EventTarget };
  if (!navigation) return;
  listen<Event & { navigationType: string }>(navigation, "currententrychange", ({ navigationType }) =>
    move(navigationType === "traverse" ? "pop" : navigationType),
  );
}
