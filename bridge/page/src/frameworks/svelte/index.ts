// Svelte 4 and 5.

import type { FrameworkAdapter } from "../adapter";

export const svelte: FrameworkAdapter = {
  detect: (elements) => elements.some((element) => "__svelte_meta" in element),
  load: () => import("./inspector"),
};
