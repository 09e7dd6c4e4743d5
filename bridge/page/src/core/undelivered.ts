// Makes undelivered batches fit to leave the page by another way than to a hub that has welcomed it. Nothing has
// redacted them, so a part that may hold a secret is left out whole.

import type { Event, PageEvent } from "@wire/events";
import { parse, stringify } from "./native";
import { ringOf, type SealedBatch } from "./outbox";
import { entered, SECRET_WORD } from "./secrets";

/** The app shares the quota of its sessionStorage with this. */
const STORED_CHARACTERS = 24_000;
const STORED_BATCHES = 24;
const LEFT_OUT = "[not kept across the page load]";
/** A long run with both digits and letters, a card number, or a login in a URL. */
const OPAQUE = /(?=[a-z]{0,9}\d)(?=\d{0,9}[a-z])[a-z\d]{10}|[a-z\d]{24}|(\d[ -]?){13}|:\/\/[^/"]{0,200}@/i;

function withoutParts(
  { ts, event, typed = [] }: PageEvent,
  isRisky: (json: string, key: string) => boolean,
): PageEvent {
  const values = [...entered, ...typed].flatMap((value) => [stringify(value).slice(1, -1), value.replace(/\W/g, "")]);
  const isSuspect = (part: unknown, key: string): boolean => {
    const json = stringify(part);
    const bare = json.replace(/%[\dA-F]{2}|\W/g, "");
    return isRisky(json, key) || values.some((value) => value && (json.includes(value) || bare.includes(value)));
  };
  const kept: Record<string, unknown> = { ...event };
  for (const [key, part] of Object.entries(kept)) {
    const isContent = part && (typeof part === "object" || typeof part === "string");
    if (!isContent || /^(type|id|kind|level|method|how|direction)$/.test(key) || !isSuspect(part, key)) continue;
    if (key === "url") {
      const path = String(part).replace(/[?#].*/, "");
      kept[key] = isSuspect(path, "path") ? LEFT_OUT : path;
    } else if (typeof part === "string") kept[key] = LEFT_OUT;
    else kept[key] = Array.isArray(part) ? [LEFT_OUT] : undefined;
  }
  return { ts, event: kept as Event };
}

/** For a beacon to whatever holds the hub's port: without what was typed into secret fields. */
export function withoutEntered(batches: SealedBatch[]): SealedBatch[] {
  return batches.map((batch) => {
    if (entered.length === 0) return batch;
    const content = parse(batch.frame);
    content.events = content.events.map((event: PageEvent | null) => event && withoutParts(event, () => false));
    return { ...batch, frame: stringify(content) };
  });
}

/** For sessionStorage: the newest events that fit, with the others counted as dropped. */
export function forStorage(batches: SealedBatch[]): SealedBatch[] {
  const isRisky = (json: string, key: string): boolean =>
    /Body$|Headers$/.test(key) || OPAQUE.test(json) || (key !== "path" && SECRET_WORD.test(json));
  let room = STORED_CHARACTERS;
  const kept: SealedBatch[] = [];
  let dropped: Record<string, number> = {};
  const contents: { events: (PageEvent | null)[]; dropped: typeof dropped }[] = [];
  for (const batch of [...batches].reverse()) {
    const content = parse(batch.frame) as (typeof contents)[number];
    const count = (ring: string, more: number): void => {
      dropped[ring] = (dropped[ring] ?? 0) + more;
    };
    // The oldest batch that is kept counts the events of all before it.
    if (kept.length < STORED_BATCHES) {
      dropped = content.dropped;
      kept.unshift(batch);
      contents.unshift(content);
    } else {
      room = 0;
      for (const [ring, more] of Object.entries(content.dropped)) count(ring, more);
    }
    for (const event of content.events.splice(0).reverse()) {
      if (!event) continue;
      const safe = room > 0 && withoutParts(event, isRisky);
      room -= stringify(safe).length;
      if (safe && room > 0) content.events.unshift(safe);
      else count(ringOf(event.event), 1);
    }
  }
  return kept.map((batch, index) => ({ ...batch, frame: stringify(contents[index]) }));
}
