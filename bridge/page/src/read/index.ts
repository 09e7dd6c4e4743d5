import type { CommandContext, Feature } from "../core/feature";
import { carryOver } from "../core/handoff";
import { reserveRefs } from "../dom/refs";
import { evaluate } from "./evaluate";
import { inspect } from "./inspect";
import { resetOverrides } from "./overrides";
import { setAttribute, setStyle, setText } from "./previews";
import { getHtml, queryDom } from "./query";
import { screenshot } from "./screenshot";
import { takeSnapshot } from "./snapshot";

export const reading: Feature = {
  install: () => carryOver("refs", () => reserveRefs(0), reserveRefs),
  commands: {
    evaluate,
    screenshot,
    query_dom: queryDom,
    get_html: getHtml,
    inspect,
    snapshot: takeSnapshot,
    set_style: setStyle,
    set_attribute: setAttribute,
    set_text: setText,
    reset_overrides: (_, { session }: CommandContext) => ({ reverted: resetOverrides(session) }),
  },
};
