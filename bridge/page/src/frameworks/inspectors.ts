// Loads the inspectors of the frameworks that a page uses.

import { quietly, swallow } from "../core/native";
import { lineage } from "../dom/tree";
import { ADAPTERS } from ".";
import type { FrameworkAdapter, Inspector } from "./adapter";

const loaded = new Map<FrameworkAdapter, Inspector>();

export function loadedInspectors(): Inspector[] {
  return ADAPTERS.flatMap((adapter) => loaded.get(adapter) ?? []);
}

/** Loads those that an element needs, or with none those that the page is known to need. Returns all that are loaded. */
export async function loadInspectors(element?: Element): Promise<Inspector[]> {
  const elements = element ? lineage(element) : [];
  for (const adapter of ADAPTERS) {
    if (loaded.has(adapter) || !quietly(() => adapter.detect?.(elements))) continue;
    // A reply is still of use without its components.
    const module = await adapter.load?.().catch(swallow);
    if (module) loaded.set(adapter, module.inspector);
  }
  return loadedInspectors();
}
