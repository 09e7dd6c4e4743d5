// What the hub shows and decides by: the tab's URL and title, whether it is seen, and whether it is navigating away.

import type { Presence } from "@wire/link";
import { actorOf } from "./actor";
import { NativeMutationObserver, now } from "./native";

const MAX_TEXT = 2000;

let focusedAt = document.hidden ? 0 : now();
let destination = "";
let leaving = false;

export function presence(): Presence {
  return {
    url: location.href.slice(0, MAX_TEXT),
    title: document.title.slice(0, MAX_TEXT),
    hidden: document.hidden,
    focusedAt,
    leaving: leaving ? destination : null,
  };
}

/** A reload is not the user turning to the tab, so a document keeps the time of the one before it. */
export function continuePresence(earlierFocus: number): void {
  focusedAt = earlierFocus;
  leaving = false;
}

export function watchPresence(changed: () => void): void {
  const turnedTo = (event: globalThis.Event): void => {
    if (actorOf(event) === "user" && !document.hidden) focusedAt = now();
    changed();
  };
  addEventListener("focus", turnedTo);
  addEventListener("pointerdown", turnedTo, { capture: true, passive: true });
  document.addEventListener("visibilitychange", turnedTo);

  const setLeaving = (value: boolean) => (): void => {
    leaving = value;
    if (!value) destination = "";
    changed();
  };
  addEventListener("beforeunload", setLeaving(true));
  addEventListener("pageshow", (event) => event.persisted && setLeaving(false)());
  const navigation = (window as { navigation?: EventTarget }).navigation;
  navigation?.addEventListener("navigate", (event) => {
    destination = (event as unknown as { destination: { url: string } }).destination.url.slice(0, MAX_TEXT);
  });
  navigation?.addEventListener("navigateerror", setLeaving(false));
  navigation?.addEventListener("currententrychange", setLeaving(false));

  const titles = new NativeMutationObserver(changed);
  const watchTitle = (): void => {
    if (document.head) titles.observe(document.head, { childList: true, characterData: true, subtree: true });
    changed();
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", watchTitle);
  else watchTitle();
}
