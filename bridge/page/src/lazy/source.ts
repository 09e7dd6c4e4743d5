// The components of an element, and the CSS rules that win on it.

import type { Component, Explanation, Owner, StateChange } from "@wire/source";
import { quietly } from "../core/native";
import { lineage } from "../dom/tree";
import { reactOwners, type Tools } from "../source/components/react";
import { onlySvelteComponent, svelteOwners } from "../source/components/svelte";
import type { TemplateOwner } from "../source/components/template";
import { vueOwners } from "../source/components/vue";
import type { Question } from "../source/explain";
import type { Preview } from "../source/preview";
import { Cascade } from "../source/rules/cascade";

const MAX_PROPERTIES = 20;

export function explain(subject: Element | undefined, questions: Question[], tools: Tools): Explanation {
  const cascade = new Cascade();
  const styled = questions.map(({ element, properties, heading }) => ({
    heading,
    owners: element === subject || !heading ? [] : ownersOf(element, tools),
    declarations: properties
      .slice(0, MAX_PROPERTIES)
      .flatMap((property) => cascade.declarations(element, property))
      .filter(({ winner }) => !heading || winner.kind !== "default"),
  }));
  return { owners: subject ? ownersOf(subject, tools) : [], styled, unreadable: cascade.unreadable.size };
}

function ownersOf(element: Element, tools: Tools): Owner[] {
  for (const at of lineage(element)) {
    const owners = quietly(() => reactOwners(at, tools) ?? templateOwners(at)?.map((owner) => plain(owner, tools)));
    if (owners) return at === element ? owners : owners.map((owner, index) => (index > 0 ? owner : inexact(owner)));
  }
  return [];
}

function templateOwners(element: Element): TemplateOwner[] | undefined {
  return vueOwners(element) ?? svelteOwners(element);
}

function plain({ site, name, props, state }: TemplateOwner, { preview }: Tools): Owner {
  return { site, component: { name, props: quietly(() => preview(props())), state: quietly(() => preview(state())) } };
}

/** For an element that no template wrote, such as raw HTML: the line of the one around it is not its own. */
function inexact({ site, component }: Owner): Owner {
  if (!site) return { component };
  return { component, site: site.kind === "stack" ? { ...site, exact: false } : { kind: "file", file: site.file } };
}

/** Returns the way to learn what has changed since, in the Vue or Svelte components around an element. */
export function rememberState(element: Element, preview: Preview): () => StateChange[] {
  const owners = lineage(element).reduce<TemplateOwner[] | undefined>(
    (found, at) => found ?? templateOwners(at),
    undefined,
  );
  // State is changed in place, so the earlier one must be a copy.
  const copy = ({ state }: TemplateOwner): Map<string, unknown> =>
    new Map(Object.entries(state()).map(([name, value]) => [name, preview(value)]));
  const remembered = (owners ?? []).map((owner) => ({ owner, before: copy(owner) }));
  return () => {
    return remembered.flatMap(({ owner, before }) =>
      [...copy(owner)]
        .filter(([name]) => before.has(name))
        .map(([name, after]) => ({
          component: owner.name,
          name,
          before: before.get(name),
          after,
          site: owner.file ? { kind: "variable" as const, file: owner.file, name } : undefined,
        })),
    );
  };
}

/** The Svelte component innermost in an error's stack, if the page has just one of its kind. */
export function crashedIn(error: unknown, preview: Preview): Component | undefined {
  // Svelte's own addition to the message names whichever component was being updated.
  const owner = onlySvelteComponent(/\/([^/]+\.svelte)[?:]/.exec((error as Error | undefined)?.stack ?? "")?.[1]);
  return owner && { name: owner.name, props: preview(owner.props()) };
}
