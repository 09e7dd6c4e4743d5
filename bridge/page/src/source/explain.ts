// Who wrote an element, and which CSS rules win on it. The work is in a module that loads when there is any to do.

import type { Explanation, Owner } from "@wire/source";
import { loadModule } from "../core/lazy";
import { lineage } from "../dom/tree";
import type * as SourceModule from "../lazy/source";
import { fiberOf } from "./fiber";
import { preview } from "./preview";
import { births } from "./react";

/** Properties whose winning rules are wanted. */
export interface Question {
  element: Element;
  properties: string[];
  /** Like "covered by div.overlay". With one, properties that no rule sets are left out. */
  heading?: string;
}

export function sourceModule(): Promise<typeof SourceModule> {
  return loadModule("source");
}

/** Whether a Vue or Svelte development build made this element. */
export function hasTemplate(element: Element): boolean {
  return "__vnode" in element || "__svelte_meta" in element;
}

/** Nothing when there is nothing to tell, or when the page's policy forbids the module: the caller's answer stands. */
export async function explain(element: Element | undefined, questions: Question[]): Promise<Explanation | undefined> {
  const rendered = element && lineage(element).some((at) => fiberOf(at) || hasTemplate(at));
  if (!rendered && questions.length === 0) return undefined;
  try {
    return (await sourceModule()).explain(element, questions, { births, preview });
  } catch {
    return undefined;
  }
}

/** An element's components and source line, in the form that the hub's `Lookup::origin` takes. */
export async function ownersOf(element: Element): Promise<Owner[]> {
  return (await explain(element, []))?.owners ?? [];
}
