// The part of reading that every page loads.

import type { Feature } from "../core/feature";
import { carryOver } from "../core/handoff";
import { resetOverrides } from "../core/overrides";
import { reserveRefs } from "../dom/ref-numbers";

export const reading: Feature = {
  install: () => carryOver("refs", () => reserveRefs(0), reserveRefs),
  commands: {
    reset_overrides: (_, { session }) => ({ reverted: resetOverrides(session) }),
  },
};
