// Pinia.

import { peek } from "../core/inspect";
import type { FrameworkAdapter } from "./adapter";

export const pinia: FrameworkAdapter = {
  dataOf(value) {
    if (!Object.hasOwn(value, "$id") || !Object.hasOwn(value, "_p")) return value;
    // `$state` is a getter for this.
    const states = peek(peek(peek(value, "_p"), "state"), "_rawValue");
    return peek(states, peek(value, "$id") as string) ?? value;
  },
};
