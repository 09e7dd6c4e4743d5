import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../harness/index.mjs";
import { inTime } from "../harness/waiting.mjs";
import { useDesktop } from "./support/desktop.mjs";
import { KEYS } from "./support/window.mjs";

const standings = async (desktop) => (await desktop.status()).origins.map(({ origin, standing }) => [origin, standing]);

test("an unknown origin asks, is always allowed in the window, and stays allowed after a restart", async (t) => {
  const desktop = await useDesktop(t);
  const notifications = await desktop.watchNotifications();
  const opening = desktop.driveApp(["--hidden"]);
  const { pid } = await desktop.status();
  const agent = await desktop.agent();
  const origin = `http://staging.example:${(await desktop.site({ "/": "" })).port}`;
  assert.equal(await desktop.windowCount(), 0);
  const page = await desktop.visit(origin);
  await page.evaluate(() => (globalThis.firstLoad = true));

  const window = await opening;
  await window.shows(`${origin} asks to connect`, ".prompt");
  await window.shows(`${agent.name} could then read its pages`, ".prompt");
  assert.match((await agent.call("connection_status")).notes, /staging\.example.*(approv|allow)/is);
  const [notification] = await eventually(() => notifications().join().includes("int32") && notifications());
  assert.ok(notification.includes(`"${origin}\n${agent.name} could then read`), notification);

  // It took neither the desktop's keyboard nor, inside the window, the focus.
  assert.notEqual(await desktop.focusedWindow(), await desktop.shownWindow());
  await window.control("Always allow");
  assert.equal(await window.evaluate(() => document.activeElement.tagName), "BODY");
  await window.press(KEYS.enter);
  assert.deepEqual(await standings(desktop), []);

  await window.click("Always allow");
  await inTime(desktop.tabAt(origin), "the page to connect", 2000);
  assert.equal((await agent.json("get_page_info")).url, `${origin}/`);
  assert.equal(await page.evaluate(() => globalThis.firstLoad), true);
  await window.lacks("asks to connect");

  await agent.close();
  await window.stop();
  await eventually(async () => (await desktop.cli(["status"])).code !== 0);
  const restarted = desktop.startApp(["--hidden"]);
  await desktop.tabAt(origin);
  assert.deepEqual([pid !== restarted.pid, (await desktop.status()).pid], [true, restarted.pid]);
  assert.deepEqual(await standings(desktop), [[origin, "allowed"]]);
  assert.equal(notifications().length, 1);
});

test("the other answers", async (t) => {
  const desktop = await useDesktop(t);
  const window = await desktop.driveApp();
  const agent = await desktop.agent();
  const { port } = await desktop.site({ "/": "" });
  await window.click("Origins");
  await window.shows("No site has asked to connect");
  const ask = async (t, host) => {
    const page = await desktop.visit(`http://${host}:${port}`);
    const { origin } = new URL(page.url());
    t.after(async () => {
      await page.close();
      await desktop.request({ method: "decideOrigin", origin, decision: "forget" });
      await window.lacks(origin);
    });
    await window.shows(origin);
    return origin;
  };

  await t.test("Deny keeps a page out until it is forgotten", async (t) => {
    const origin = await ask(t, "ads.example");
    await window.click("Deny");
    await window.shows("Denied");
    assert.deepEqual(await standings(desktop), [[origin, "denied"]]);
    assert.equal((await agent.json("connection_status")).connected, false);
    assert.equal(await window.text(".prompt"), "");
    await window.click(`Forget ${origin}`);
    await window.lacks("Denied");
    assert.deepEqual(await standings(desktop), []);
  });

  await t.test("Allow once connects a page, and Revoke cuts it off", async (t) => {
    const origin = await ask(t, "preview.example");
    await window.click("Allow once");
    await window.shows("Once, until the hub stops");
    await desktop.tabAt(origin);
    await window.click(`Panel messages from ${origin}`);
    await desktop.statusWhere(({ origins }) => origins[0].maySendMessages);
    await window.click(`Revoke ${origin}`);
    await desktop.statusWhere(({ origins, tabs }) => origins.length === 0 && tabs.length === 0);
    assert.match(await agent.error("get_page_info"), /^No tab is connected/);
  });

  await t.test("a look-alike is shown as punycode, and each prompt is armed anew", async (t) => {
    const lookalike = await ask(t, "\u0430pple.example");
    assert.equal(lookalike, `http://xn--pple-43d.example:${port}`);
    await window.shows("It may imitate a site", ".prompt");
    const second = await ask(t, "second.example");
    await window.shows("1 more waiting", ".prompt");
    await window.control("Always allow");

    const armedAtOnce = await window.evaluate(
      async (review) => {
        review.click();
        await Promise.resolve();
        return [...document.querySelectorAll(".prompt button:enabled")].map((button) => button.textContent);
      },
      await window.control(`Review ${second}`),
    );
    assert.deepEqual(armedAtOnce, ["Not now", "Deny"]);
    await window.shows(`${second} asks to connect`, ".prompt");
    await window.click(`Deny ${lookalike}`);
    await window.shows("Denied");
    assert.deepEqual(await standings(desktop), [[lookalike, "denied"]]);
  });
});
