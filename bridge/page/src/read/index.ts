import type { Feature } from "../core/feature";
import { carryOver } from "../core/handoff";
import { resetOverrides } from "../core/overrides";
import { reserveRefs } from "../dom/refs";

const load = () => import("./commands");

export const reading: Feature = {
  install: () => carryOver("refs", () => reserveRefs(0), reserveRefs),
  commands: {
    evaluate: async (args, context) => (await load()).evaluate(args, context),
    screenshot: async (args) => (await load()).screenshot(args),
    query_dom: async (args) => (await load()).queryDom(args),
    get_html: async (args) => (await load()).getHtml(args),
    inspect: async (args) => (await load()).inspect(args),
    snapshot: async (args) => (await load()).takeSnapshot(args),
    set_style: async (args, context) => (await load()).setStyle(args, context),
    set_attribute: async (args, context) => (await load()).setAttribute(args, context),
    set_text: async (args, context) => (await load()).setText(args, context),
    reset_overrides: (_, { session }) => ({ reverted: resetOverrides(session) }),
  },
};
