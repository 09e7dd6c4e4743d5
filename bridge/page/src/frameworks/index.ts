// Asks each framework's adapter on behalf of the rest of the page script.

import type { Feature } from "../core/feature";
import { quietly } from "../core/native";
import { unwrapWith } from "../values/serialize";
import type { FrameworkAdapter } from "./adapter";
import { angular } from "./angular";
import { astro } from "./astro";
import { pinia } from "./pinia";
import { react } from "./react";
import { svelte } from "./svelte";
import { tanstackQuery } from "./tanstack-query";
import { vue } from "./vue";

export const ADAPTERS: FrameworkAdapter[] = [react, vue, svelte, angular, astro, pinia, tanstackQuery];

export const frameworks: Feature = {
  install(realm) {
    unwrapWith(dataOf);
    for (const adapter of ADAPTERS) quietly(() => adapter.install?.(realm));
  },
};

function firstAnswer<Answer>(ask: (adapter: FrameworkAdapter) => Answer | undefined): Answer | undefined {
  for (const adapter of ADAPTERS) {
    const answer = ask(adapter);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

function dataOf(value: object): unknown {
  for (const adapter of ADAPTERS) {
    const data = adapter.dataOf ? adapter.dataOf(value) : value;
    if (data !== value) return data;
  }
  return value;
}

/** A framework's own warning, less the internals that it prints. Nothing for any other. */
export function readWarning(args: unknown[]): unknown[] | undefined {
  return firstAnswer((adapter) => adapter.readWarning?.(args));
}

/** To be called as an error is logged or goes uncaught, while the framework still knows the failed component. */
export function crashedComponent(): string | undefined {
  return firstAnswer((adapter) => adapter.crashedComponent?.());
}

export function renderingStack(): string | undefined {
  return firstAnswer((adapter) => adapter.renderingStack?.());
}
