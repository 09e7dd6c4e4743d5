// Asks each framework's adapter on behalf of the rest of the page script.

import type { Feature } from "../core/feature";
import { quietly } from "../core/native";
import type { FrameworkAdapter } from "./adapter";
import { react } from "./react";
import { svelte } from "./svelte";
import { vue } from "./vue";

export const ADAPTERS: FrameworkAdapter[] = [react, vue, svelte];

export const frameworks: Feature = {
  install(realm) {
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

export function noteWarning(args: unknown[]): void {
  for (const adapter of ADAPTERS) adapter.noteWarning?.(args);
}

/** To be called as an error is logged or goes uncaught, while the framework still knows the failed component. */
export function crashedComponent(): string | undefined {
  return firstAnswer((adapter) => adapter.crashedComponent?.());
}

export function renderingStack(): string | undefined {
  return firstAnswer((adapter) => adapter.renderingStack?.());
}
