// Runs one set of panel cases in each engine, with one hub, agent and browser an engine.
import { after, before, describe } from "node:test";
import { DRIVERS } from "./drivers.mjs";
import { drivenPanelOf, PANEL_ROOT_KEPT } from "./panel.mjs";
import { eventually } from "./waiting.mjs";

/** `define` gets `{engine, openPanel}`. Each page has an origin, and so a thread, of its own. */
export function panelInEachEngine(world, define) {
  for (const [engine, startBrowser] of Object.entries(DRIVERS)) {
    describe(engine, () => {
      let browser;
      before(async () => {
        browser = await startBrowser(world);
      });
      after(() => browser?.close());

      async function openPanel(t, body, { routes, width = 900, height = 600 } = {}) {
        const site = await world.site({ ...routes, "/": PANEL_ROOT_KEPT + body });
        const page = await browser.open(`${site.url}/`, { width, height });
        t.after(() => page.close());
        const { id: tab } = await world.tabAt(site.url);
        /** Presses keys together, as in "Shift+Tab". */
        const chord = async (keys) => {
          const modifiers = keys.split("+");
          const key = modifiers.pop();
          for (const modifier of modifiers) await page.keyboard.down(modifier);
          await page.keyboard.press(key);
          for (const modifier of modifiers.toReversed()) await page.keyboard.up(modifier);
        };
        const until = (holds) => eventually(() => page.evaluate(holds));
        return { page, tab, site, chord, until, panel: await drivenPanelOf(page) };
      }

      define({ engine, openPanel });
    });
  }
}
