// Turns a run of like events, such as keystrokes or DOM changes, into one entry.

import type { Event } from "@wire/events";
import { clearTimer, now, quietly, setTimer } from "../core/native";
import { emit } from "../core/outbox";

const RUN_MS = 1000;

const runs = new Map<unknown, { ts: number; summary: () => Event }>();
let timer: number | undefined;

/** The last `summary` is asked when the run that `key` names ends: within a second, or when the journal is read. */
export function summarise(key: unknown, summary: () => Event): void {
  if (runs.size === 0) timer = setTimer(endRuns, RUN_MS);
  runs.set(key, { ts: runs.get(key)?.ts ?? now(), summary });
}

export function endRuns(): void {
  if (runs.size === 0) return;
  clearTimer(timer);
  for (const { ts, summary } of runs.values()) quietly(() => emit(summary(), ts));
  runs.clear();
}
