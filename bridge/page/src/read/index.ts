import type { CommandContext, Feature } from "../core/feature";
import { inspect } from "./inspect";
import { resetOverrides } from "./overrides";
import { setAttribute, setStyle, setText } from "./previews";
import { getHtml, queryDom } from "./query";
import { takeSnapshot } from "./snapshot";

export const reading: Feature = {
  commands: {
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
