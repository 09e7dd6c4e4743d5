// Who wrote an element, and which CSS rules win on it.

import type { Explanation, Owner, Styled } from "@wire/source";
import { quietly } from "../core/native";
import { lineage } from "../dom/tree";
import { loadInspectors } from "../frameworks/inspectors";
import { Cascade } from "./rules/cascade";

const MAX_PROPERTIES = 20;

/** Properties whose winning rules are wanted. */
export interface Question {
  element: Element;
  properties: string[];
  /** Like "covered by div.overlay". With one, properties that no rule sets are left out. */
  heading?: string;
}

/** Nothing when there is nothing to tell. */
export async function explain(subject: Element | undefined, questions: Question[]): Promise<Explanation | undefined> {
  const owners = subject ? await ownersOf(subject) : [];
  if (owners.length === 0 && questions.length === 0) return undefined;
  const cascade = new Cascade();
  const styled: Styled[] = [];
  for (const { element, properties, heading } of questions) {
    const declarations = properties
      .slice(0, MAX_PROPERTIES)
      .flatMap((property) => quietly(() => cascade.declarations(element, property)) ?? [])
      .filter(({ winner }) => !heading || winner.kind !== "default");
    styled.push({ heading, declarations, owners: element === subject || !heading ? [] : await ownersOf(element) });
  }
  return { owners, styled, unreadable: cascade.unreadable.size };
}

/** An element's components and source line, in the form that the hub's `Lookup::origin` takes. */
export async function ownersOf(element: Element): Promise<Owner[]> {
  const inspectors = await loadInspectors(element);
  for (const at of lineage(element)) {
    for (const inspector of inspectors) {
      const owners = quietly(() => inspector.ownersOf(at));
      if (owners) return at === element ? owners : owners.map((owner, index) => (index > 0 ? owner : inexact(owner)));
    }
  }
  return [];
}

/** For an element that no template wrote, such as raw HTML: the line of the one around it is not its own. */
function inexact({ site, component }: Owner): Owner {
  if (!site) return { component };
  return { component, site: site.kind === "stack" ? { ...site, exact: false } : { kind: "file", file: site.file } };
}
