import type { CommandContext, Feature } from "../core/feature";
import { carryOver } from "../core/handoff";
import { loadModule } from "../core/lazy";
import { findOne } from "../dom/find";
import { reserveRefs } from "../dom/refs";
import { evaluate } from "./evaluate";
import { inspect } from "./inspect";
import { override, resetOverrides } from "./overrides";
import { getHtml, queryDom } from "./query";
import { screenshot } from "./screenshot";
import { takeSnapshot } from "./snapshot";

type Previews = typeof import("../lazy/previews");

const preview =
  (name: keyof Previews) =>
  async (change: { selector: string }, { session }: CommandContext): Promise<object> => {
    const previews = await loadModule<Previews>("previews");
    const element = findOne(change.selector) as HTMLElement;
    return previews[name](change as never, { element, override: (apply) => override(session, element, apply) });
  };

export const reading: Feature = {
  install: () => carryOver("refs", () => reserveRefs(0), reserveRefs),
  commands: {
    evaluate,
    screenshot,
    query_dom: queryDom,
    get_html: getHtml,
    inspect,
    snapshot: takeSnapshot,
    set_style: preview("setStyle"),
    set_attribute: preview("setAttribute"),
    set_text: preview("setText"),
    reset_overrides: (_, { session }: CommandContext) => ({ reverted: resetOverrides(session) }),
  },
};
