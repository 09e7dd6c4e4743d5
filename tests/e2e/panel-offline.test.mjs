// What the user writes and draws while the hub is down.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLANS, placeOf, plansApp } from "../apps/plans/site.mjs";
import { eventually, useWorld } from "../harness/index.mjs";
import { panelInEachEngine } from "../harness/panel-engines.mjs";

const world = await useWorld();
const { cwd, routes } = await plansApp(world);

/** The image's colour at each point. */
function coloursAt(page, { data }, points) {
  const look = async (data, points) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
    const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
    const context = canvas.getContext("2d");
    context.drawImage(bitmap, 0, 0);
    return points.map(([x, y]) => context.getImageData(x, y, 1, 1).data.slice(0, 3).join());
  };
  return page.evaluate(look, data, points);
}

panelInEachEngine(world, ({ openPanel }) => {
  /** A page whose hub has stopped, after the user opened the panel or before they ever did. */
  async function openOffline(t, wasOpen) {
    const first = await world.agent({ cwd });
    t.after(first.close);
    const opened = await openPanel(t, PLANS, { routes });
    await opened.until(() => document.querySelector("#team") !== null);
    if (wasOpen) await opened.panel.open();
    await opened.until(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("composer.js")));
    await first.close();
    await world.killHub();
    await opened.panel.shows(/Offline/);
    if (!wasOpen) await opened.panel.open();
    return opened;
  }

  async function restart(t, panel) {
    const agent = await world.agent({ cwd });
    t.after(agent.close);
    await eventually(() => panel.inside((root) => root.querySelector(".sending") === null), 30_000);
    return agent;
  }

  for (const wasOpen of [true, false]) {
    test(`a sketch and a picked element arrive whole from a panel that was ${wasOpen ? "open" : "never opened"}`, async (t) => {
      const { page, panel } = await openOffline(t, wasOpen);
      await panel.pick("#team");
      await panel.sketch([500, 100], [600, 100]);
      assert.doesNotMatch(await panel.shows(/Tabwire is not connected/), /script-src/);
      await panel.write("Here");
      await panel.shows(/Sending/);

      const { text, images } = await (await restart(t, panel)).call("get_user_messages");
      assert.ok(text.includes(`source ${placeOf("onClick={choose}")}`), text);
      const [x, y] = await panel.centreInApp("#team");
      assert.deepEqual(
        await coloursAt(page, images[0], [
          [550, 100],
          [x, y - 13],
        ]),
        ["240,50,90", "79,70,229"],
      );
    });
  }

  test("55 messages all arrive, once and in order", async (t) => {
    const { page, panel } = await openOffline(t, true);
    const written = Array.from({ length: 55 }, (_, index) => String(index));
    for (const text of written) {
      await page.keyboard.type(text);
      await page.keyboard.press("Enter");
    }
    const agent = await restart(t, panel);
    const said = [];
    for (let reply; !reply?.startsWith("No messages"); ) {
      reply = (await agent.call("get_user_messages")).text;
      said.push(...Array.from(reply.matchAll(/^says "(.*)"$/gm), ([, words]) => words));
    }
    assert.deepEqual(said, written);
  });
});
