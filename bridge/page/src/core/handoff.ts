// What one document leaves for the next in the same tab. It is in sessionStorage only between the two, so the app never
// sees it and a duplicated tab does not copy it.

import { parse, quietly, stringify } from "./native";
import type { SealedBatch } from "./outbox";
import { forStorage } from "./undelivered";

const KEY = "__tabwire";

export interface Handoff {
  tab: string;
  follows: string[];
  wasWelcomed: boolean;
  focusedAt: number;
  batches: SealedBatch[];
}

const carriers = new Map<string, { save(): unknown; restore(state: unknown): void }>();
let carried: Record<string, unknown> = {};

/** Keeps a feature's state, as JSON data, from each document to the next. */
export function carryOver<State>(name: string, save: () => State, restore: (state: State) => void): void {
  carriers.set(name, { save, restore });
  if (name in carried) restore(carried[name] as State);
}

export function takeHandoff(): Handoff | undefined {
  return quietly(() => {
    const stored = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    const handoff = stored ? parse(stored) : undefined;
    carried = handoff?.carried ?? {};
    for (const [name, { save, restore }] of carriers) carryOver(name, save, restore);
    return handoff;
  });
}

export function leaveHandoff(handoff: Handoff): void {
  carried = Object.fromEntries(Array.from(carriers, ([name, { save }]) => [name, save()]));
  // The first write keeps the tab's id even when the second finds the storage full.
  quietly(() => sessionStorage.setItem(KEY, stringify({ ...handoff, carried, batches: [] })));
  quietly(() => sessionStorage.setItem(KEY, stringify({ ...handoff, carried, batches: forStorage(handoff.batches) })));
}
