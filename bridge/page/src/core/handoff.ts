// What one document leaves for the next in the same tab. It is in sessionStorage only between the two, so the app never
// sees it and a duplicated tab does not copy it.

import { parse, quietly, stringify } from "./native";
import type { SealedBatch } from "./outbox";

const KEY = "__tabwire";

export interface Handoff {
  tab: string;
  follows: string[];
  focusedAt: number;
  batches: SealedBatch[];
}

export function takeHandoff(): Handoff | undefined {
  return quietly(() => {
    const stored = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return stored ? parse(stored) : undefined;
  });
}

export function leaveHandoff(handoff: Handoff): void {
  // The first write keeps the tab's id even when the second finds the storage full.
  quietly(() => sessionStorage.setItem(KEY, stringify({ ...handoff, batches: [] })));
  quietly(() => sessionStorage.setItem(KEY, stringify(handoff)));
}
