// A Turbopack loader for Next.js's own client entry, in the versions that have no option to add a module before it.
import { loaderSource } from "./loader.js";

export default function prependLoader(this: { getOptions(): { url: string } }, source: string): string {
  return `"use strict";${loaderSource(this.getOptions().url)}\n${source}`;
}
