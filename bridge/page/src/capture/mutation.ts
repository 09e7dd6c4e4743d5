// How the DOM changed, in one event a second.

import type { Event, MutationKind } from "@wire/events";
import { isOwnNode } from "../core/address";
import { NativeMutationObserver, type Realm } from "../core/native";
import { listen } from "../core/wrap";
import { shortName } from "../dom/describe";
import { isElement } from "../dom/tree";
import { summarise } from "./summaries";

/** Past this many records the observer is off until the summary, so that a large render runs at full speed. */
const MAX_RECORDS = 200;
const PLACES_SHOWN = 3;

export function captureMutations({ document }: Realm): void {
  const counts = new Map<MutationKind, number>();
  const places = new Set<Element>();
  let seen = 0;

  const add = (what: MutationKind, count: number): void => {
    if (count) counts.set(what, (counts.get(what) ?? 0) + count);
  };
  const tally = ({ type, target, addedNodes, removedNodes }: MutationRecord): void => {
    if (isOwnNode(target) || isOwnNode(addedNodes[0]) || isOwnNode(removedNodes[0])) return;
    add("added", addedNodes.length);
    add("removed", removedNodes.length);
    if (type !== "childList") add(type === "attributes" ? "attribute" : "text", 1);
    const place = isElement(target) ? target : target.parentElement;
    if (place) places.add(place);
  };
  const summary = (): Event => {
    const event: Event = {
      type: "mutation",
      counts: [...counts],
      moreChanges: seen > MAX_RECORDS,
      places: [...places].slice(0, PLACES_SHOWN).map((place) => shortName(place, 1)),
      morePlaces: places.size > PLACES_SHOWN,
    };
    if (seen > MAX_RECORDS) watch();
    counts.clear();
    places.clear();
    seen = 0;
    return event;
  };
  const observer = new NativeMutationObserver((records) => {
    records.slice(0, MAX_RECORDS - seen).forEach(tally);
    if (counts.size === 0) return;
    seen += records.length;
    if (seen > MAX_RECORDS) observer.disconnect();
    summarise(observer, summary);
  });
  const watch = (): void =>
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  // The parser's own work is no change. Module scripts run after the state has left "loading".
  if (document.readyState === "loading") listen(document, "readystatechange", watch);
  else watch();
}
