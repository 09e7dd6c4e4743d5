// Design iteration through repeated offers, reloads and hot updates, and what the agent hears of its end.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLANS, plansApp } from "../apps/plans/site.mjs";
import { eventually, useWorld } from "../harness/index.mjs";
import { panelInEachEngine } from "../harness/panel-engines.mjs";

const world = await useWorld();
const { cwd, routes } = await plansApp(world);
const agent = await world.agent({ cwd });
const messages = async () => (await agent.call("get_user_messages", { wait: 20_000 })).text;
const buttons = (...labels) =>
  labels.map((label) => ({ label, html: `<button id="team" class="new">${label}</button>` }));

panelInEachEngine(world, ({ openPanel }) => {
  async function openPlans(t) {
    const opened = await openPanel(t, PLANS, { routes });
    await opened.until(() => document.querySelector("#team") !== null);
    const visible = () =>
      opened.page.evaluate(() =>
        [...document.querySelectorAll("[id=team]")].filter((it) => it.checkVisibility()).map((it) => it.textContent),
      );
    return {
      ...opened,
      offer: (selector, ...labels) =>
        agent.call("show_user", { selector, alternatives: buttons(...labels), tab: opened.tab }),
      pageShows: (text) => eventually(async () => assert.deepEqual(await visible(), [text]), 20_000),
    };
  }

  test("a second offer shows, by the same selector or by one of the preview, and Accept sends what shows", async (t) => {
    const { panel, offer, pageShows } = await openPlans(t);
    await offer("#team", "First");
    for (const [selector, label] of [
      ["#team", "Second"],
      [".new", "Third"],
      ["text=Choose Team", "Fourth"],
    ]) {
      await offer(selector, label);
      await pageShows(label);
    }
    await panel.pick("#team");
    await panel.press("Accept");
    const text = await messages();
    assert.match(text, /accepted alternative 1 "Fourth"/);
    assert.deepEqual(text.match(/selector .*/g), Array(2).fill('selector "#team", text "Choose Team"'));
    await pageShows("Choose Team");
  });

  test("alternatives stay through closing, a reload and a hot update, and a comment goes along with Accept", async (t) => {
    const { page, panel, offer, pageShows } = await openPlans(t);
    await offer("#team", "Loud", "Calm");
    await panel.press("Next alternative");
    await panel.press("Close the panel");
    await pageShows("Choose Team");
    await panel.open();
    await pageShows("Calm");
    await page.reload();
    await pageShows("Calm");
    await page.evaluate(() => {
      document.querySelectorAll(".plan")[1].innerHTML = '<button id="team">Updated</button>';
    });
    await pageShows("Calm");
    await panel.shows(/2\/2 Calm/);

    await panel.press("Message");
    await page.keyboard.type("But rounder");
    await panel.press("Accept");
    assert.match(await messages(), /says "But rounder"\ndesign: accepted alternative 2 "Calm"/);
    assert.equal(await panel.draft(), "");
    await pageShows("Updated");
  });

  test("a preview waits until the app has hydrated, also after a reload", async (t) => {
    const island = `<astro-island ssr client="load"><button id="team">Plain</button></astro-island><script>
      setTimeout(() => {
        const island = document.querySelector("astro-island");
        window.hydrated = island.innerHTML;
        island.removeAttribute("ssr");
      }, 1000);
    </script>`;
    const { page, tab, until } = await openPanel(t, island);
    const hydratedMarkup = async () => {
      await until(() => window.hydrated !== undefined && document.querySelector(".new") !== null);
      return page.evaluate(() => window.hydrated);
    };
    await agent.call("show_user", { selector: "#team", alternatives: buttons("Loud"), tab });
    assert.equal(await hydratedMarkup(), '<button id="team">Plain</button>');
    await page.reload();
    assert.equal(await hydratedMarkup(), '<button id="team">Plain</button>');
  });

  test("the element that the user asked about is still the one after a reload", async (t) => {
    const { page, panel, offer, pageShows } = await openPlans(t);
    await panel.open();
    await panel.pick("#team", "Design alternatives");
    await panel.send("Bolder");
    await messages();
    await page.reload();
    await pageShows("Choose Team");
    await offer(undefined, "Bold");
    await pageShows("Bold");
  });

  test("the agent is told when the user ends a design, turns to another element or hides the panel", async (t) => {
    const { panel, offer, tab } = await openPlans(t);
    await offer("#team", "Loud");
    await panel.press("End design");
    assert.match(await messages(), /design: ended it without choosing.*\nelement "button#team"/);

    await offer("#team", "Loud");
    await panel.pick("#starter", "Design alternatives");
    assert.match(await messages(), /design: ended it without choosing.*\nelement "button#team"/);

    await panel.shows(/button#starter/, ".design");
    await panel.press("End design");
    await offer("#team", "Loud");
    await panel.press("Hide Tabwire in this tab");
    assert.deepEqual((await messages()).match(/^design: \w+/gm), ["design: hid"]);
    await agent.call("show_user", { text: "Still there", tab });
    await panel.shows(/1\/1 Loud/);
  });

  test("alternatives for an element that the user cannot see are refused", async (t) => {
    const { tab } = await openPlans(t);
    const refusal = await agent.error("show_user", { selector: "#native h2", alternatives: buttons("Loud"), tab });
    assert.match(refusal, /cannot see h2: ancestor dialog#native display:none/);
  });
});
