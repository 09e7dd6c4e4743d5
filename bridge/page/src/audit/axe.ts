// axe-core's rules, for the accessibility audit.

import axe from "axe-core";
import { OWN_TAG } from "../core/address";
import { DEV_TOOLS } from "../dom/dev-tools";
import { restoreGlobals } from "./axe-scope";
import type { Finding } from "./finding";

/** Tabwire's own rules ask the same, so an element that they found is not listed again. */
const SHARED_RULES = /^(image-alt|input-image-alt|label|select-name|(input-)?button-name|aria-command-name|link-name)$/;
const DETAIL_LENGTH = 240;

restoreGlobals();
// Else it would answer messages that are meant for the app's copy.
axe.frameMessenger({ open: () => undefined, post: () => false });

/** axe-core refuses a second run while one is under way. */
let lastRun: Promise<unknown> = Promise.resolve();

export async function addAxeFindings(own: Finding[]): Promise<{ findings: Finding[]; undecided: string[] }> {
  const run = (): Promise<axe.AxeResults> =>
    axe.run(
      { exclude: [OWN_TAG, DEV_TOOLS] },
      // Preloading would request the page's stylesheets and media again.
      { resultTypes: ["violations"], elementRef: true, selectors: false, iframes: false, preload: false },
    );
  const results = lastRun.then(run, run);
  lastRun = results;
  const unnamed = new Set(own.map(({ element }) => element));
  const { violations, incomplete } = await results;
  const found = violations.flatMap(({ id, help, nodes }) => nodes.map((node) => findingOf(id, help, node)));
  const added = found.filter(({ type, element }) => !(SHARED_RULES.test(type) && unnamed.has(element)));
  return { findings: [...own, ...added], undecided: incomplete.map(({ id }) => id) };
}

function findingOf(type: string, help: string, node: axe.NodeResult): Finding {
  const detail = [...node.all, ...node.none, ...node.any][0]?.message.slice(0, DETAIL_LENGTH);
  return {
    type,
    severity: node.impact === "critical" || node.impact === "serious" ? "error" : "warning",
    message: detail ? `${help}. ${detail}` : help,
    element: node.element as Element,
  };
}
