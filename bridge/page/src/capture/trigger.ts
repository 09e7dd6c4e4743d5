// The element for which a request is made. With a library such as htmx, no line of the app's code makes it.

import { microtask, type Realm } from "../core/native";
import { listen } from "../core/wrap";
import { describe } from "../dom/describe";
import { isElement } from "../dom/tree";

let announced: EventTarget | null = null;

/** htmx also sends on a timer, or as an element loads, and names the element just before. */
export function watchTriggers(realm: Realm): void {
  listen(realm, "htmx:beforeSend", (event) => {
    announced = event.target;
    microtask(() => {
      announced = null;
    });
  });
}

export function requestTrigger(): string | undefined {
  const node = (announced ?? window.event?.target) as Node | null | undefined;
  return node && isElement(node) ? describe(node).replace(".htmx-request", "") : undefined;
}
