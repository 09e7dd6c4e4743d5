// Runs the same tests in each engine, plainly opened, with the agent as the only way into the page.
import { test } from "node:test";
import { openBrowser, PLAIN_BROWSERS } from "./browsers.mjs";
import { useWorld } from "./world.mjs";

/** Calls `define(t, tab)` once for each engine. A step is `[action, selector, value]`. */
export function inEachEngine(routes, define) {
  for (const engine of Object.keys(PLAIN_BROWSERS)) {
    test(engine, { skip: engine === "WebKit" && process.platform !== "linux" }, async (t) => {
      const world = await useWorld(t);
      const agent = await world.agent();
      const site = await world.site({ "/": "Start", ...routes });
      await openBrowser(world, engine, site.url);
      await world.tabAt(site.url);
      const argumentsOf = (steps) => ({
        steps: steps.map(([action, selector, value]) => ({ action, selector, value })),
        timeout: 20_000,
      });
      let pages = 0;
      await define(t, {
        agent,
        async open(body) {
          const url = `/page-${++pages}`;
          site.routes[url] = body;
          await agent.call("navigate", { url, timeout: 30_000 });
        },
        evaluate: (code) => agent.json("evaluate", { code }),
        act: async (...steps) => (await agent.call("act", argumentsOf(steps))).notes,
        failure: (...steps) => agent.error("act", argumentsOf(steps)),
      });
    });
  }
}
