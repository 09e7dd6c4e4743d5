import assert from "node:assert/strict";
import { test } from "node:test";
import { version } from "../harness/control.mjs";
import { ERAS, useWorld } from "../harness/index.mjs";

for (const era of ERAS) {
  test(`an agent of the ${era} era finds its way to a tab`, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent({ era, name: "finder" });
    const server = { name: agent.name, version, port: world.port };
    assert.match(agent.name, /^[a-z]+-[a-z]+-[a-z]+$/);
    if (era === "2026") assert.equal(agent.client.getNegotiatedProtocolVersion(), "2026-07-28");

    const guide = (await agent.call("get_instructions")).text;
    assert.equal(agent.client.getInstructions(), guide);
    assert.ok(guide.includes("## Selectors") && Buffer.byteLength(guide) < 2000);

    const alone = await agent.call("connection_status");
    assert.deepEqual(alone.json, { connected: false, tabs: [], server });
    assert.ok(alone.notes.includes(world.scriptTag().replace(">", " crossorigin>")));
    assert.match(await agent.error("get_page_info"), /^No tab is connected\. .*tabwire\.js/);

    const page = await world.page(`<div style="height:3000px">`, { viewport: { width: 640, height: 480 } });
    await page.evaluate(() => scrollTo(0, 120));
    assert.deepEqual(await agent.json("connection_status"), {
      connected: true,
      tabs: [{ id: page.tab, url: page.url(), active: true }],
      server,
    });
    assert.deepEqual(await agent.json("get_page_info"), {
      url: page.url(),
      title: "Test page",
      readyState: "complete",
      viewport: { width: 640, height: 480 },
      scroll: { x: 0, y: 120 },
      userAgent: await page.evaluate(() => navigator.userAgent),
      server,
    });

    // The 2026 client's throwaway probe took no session.
    const { sessions } = await world.status();
    assert.deepEqual(
      sessions.map(({ name, client, project }) => ({ name, client, project })),
      [{ name: agent.name, client: "finder", project: agent.cwd }],
    );
  });
}
