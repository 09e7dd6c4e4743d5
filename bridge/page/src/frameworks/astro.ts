// Astro's own templates. Its islands belong to their frameworks.

import { NativeMutationObserver, type Realm } from "../core/native";
import type { FrameworkAdapter, Inspector } from "./adapter";

const FILE = "data-astro-source-file";
const POSITION = "data-astro-source-loc";

const removed = new WeakMap<Node, Record<string, string | null>>();

/** Astro's toolbar takes the attributes off as it starts. */
function keepAnnotations({ document }: Realm): void {
  const observer = new NativeMutationObserver((records) => {
    for (const { target, attributeName, oldValue } of records) {
      removed.set(target, { ...removed.get(target), [attributeName as string]: oldValue });
    }
  });
  observer.observe(document, { subtree: true, attributeFilter: [FILE, POSITION], attributeOldValue: true });
}

function annotation(element: Element, name: string): string | undefined {
  return element.getAttribute(name) ?? removed.get(element)?.[name] ?? undefined;
}

/** Too small to be worth a module of its own. A template runs on the server, so the page has no props or state. */
const inspector: Inspector = {
  ownersOf(element) {
    const file = annotation(element, FILE);
    if (!file) return undefined;
    const line = Number.parseInt(annotation(element, POSITION) ?? "", 10) || 0;
    const name = file.replace(/.*[/\\]|\.astro$/g, "");
    return [{ site: { kind: "line", file, line, tag: element.localName }, component: { name } }];
  },
};

export const astro: FrameworkAdapter = {
  install: keepAnnotations,
  detect: (elements) => elements.some((element) => annotation(element, FILE)),
  load: async () => ({ inspector }),
};
