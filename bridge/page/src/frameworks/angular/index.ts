// Angular 17 and later.

import type { FrameworkAdapter } from "../adapter";

export const angular: FrameworkAdapter = {
  // Only a development build publishes `ng`.
  detect: () => typeof (window as { ng?: { getOwningComponent?: unknown } }).ng?.getOwningComponent === "function",
  load: () => import("./inspector"),
};
