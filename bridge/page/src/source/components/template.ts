// What Vue and Svelte components have in common.

import type { Site } from "@wire/source";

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
