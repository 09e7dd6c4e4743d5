// How the DOM changed, in one line a second.

import type { Event } from "@wire/events";
import { isOwnNode } from "../core/address";
import { NativeMutationObserver, type Realm } from "../core/native";
import { listen } from "../core/wrap";
import { shortName } from "../dom/describe";
import { isElement } from "../dom/tree";
import { summarise } from "./summaries";

/** Past this many records the observer rests until the summary, so that a large render runs at full speed. */
const MAX_RECORDS = 200;
const PLACES_SHOWN = 3;

export function captureMutations({ document }: Realm): void {
  const counts = new Map<string, number>();
  const places = new Set<Element>();
  let seen = 0;

  const add = (what: string, count: number): void => {
    if (count) counts.set(what, (counts.get(what) ?? 0) + count);
  };
  const tally = ({ type, target, addedNodes, removedNodes }: MutationRecord): void => {
    if (isOwnNode(target) || isOwnNode(addedNodes[0]) || isOwnNode(removedNodes[0])) return;
    add("added", addedNodes.length);
    add("removed", removedNodes.length);
    if (type !== "childList") add(type === "attributes" ? "attributes changed" : "texts changed", 1);
    const place = isElement(target) ? target : target.parentElement;
    if (place) places.add(place);
  };
  const summary = (): Event => {
    const changes = Array.from(counts, ([what, count]) => `${count}${seen > MAX_RECORDS ? "+" : ""} ${what}`).join(
      ", ",
    );
    const names = [...places]
      .slice(0, PLACES_SHOWN)
      .map((place) => shortName(place, 1))
      .join(", ");
    const text = `${changes} in ${names}${places.size > PLACES_SHOWN ? " and elsewhere" : ""}`;
    if (seen > MAX_RECORDS) watch();
    counts.clear();
    places.clear();
    seen = 0;
    return { type: "mutation", text };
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
