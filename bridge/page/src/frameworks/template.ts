// The inspector of a framework whose components are templates, with state that is changed in place.

import type { Site, StateChange } from "@wire/source";
import { quietly } from "../core/native";
import { lineage } from "../dom/tree";
import { preview } from "../values/preview";
import type { Inspector, WriteWatch } from "./adapter";

export interface TemplateOwner {
  site?: Site;
  name: string;
  file?: string;
  props(): object;
  state(): Record<string, unknown>;
}

export const MAX_OWNERS = 12;

export function nameOfFile(file: string | undefined): string {
  return /([^/\\]+)\.\w+$/.exec(file ?? "")?.[1] ?? "Anonymous";
}

type FindOwners = (element: Element) => TemplateOwner[] | undefined;

export function templateInspector(findOwners: FindOwners): Required<Inspector> {
  return {
    ownersOf: (element) =>
      findOwners(element)?.map(({ site, name, props, state }) => ({
        site,
        component: { name, props: quietly(() => preview(props())), state: quietly(() => preview(state())) },
      })),
    watchWrites: () => compareState(findOwners),
  };
}

/** Compares the state of the components around the action's target with a copy from before. */
function compareState(findOwners: FindOwners): WriteWatch {
  const copy = ({ state }: TemplateOwner): Map<string, unknown> =>
    new Map(Object.entries(state()).map(([name, value]) => [name, preview(value)]));
  const earlier = new Map<TemplateOwner, Map<string, unknown>>();
  return {
    include(element) {
      let owners: TemplateOwner[] | undefined;
      for (const at of lineage(element)) owners ??= findOwners(at);
      for (const owner of owners ?? []) earlier.set(owner, copy(owner));
    },
    report() {
      const changes: StateChange[] = [];
      for (const [owner, before] of earlier) {
        for (const [name, after] of copy(owner)) {
          if (!before.has(name)) continue;
          const site: Site | undefined = owner.file ? { kind: "variable", file: owner.file, name } : undefined;
          changes.push({ component: owner.name, name, before: before.get(name), after, site });
        }
      }
      return { changes };
    },
  };
}
