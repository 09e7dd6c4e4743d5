import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";
import { dial, identity, wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const tabs = async () => (await agent.json("connection_status")).tabs;
const activeTab = async () => (await tabs()).find((tab) => tab.active).id;

test("calls go to the tab that was last used, and a reload is no use", async (t) => {
  const older = await world.page("<p>older", { t });
  const newer = await world.page("<p>newer", { t });
  assert.equal((await agent.json("get_page_info")).url, newer.url());

  assert.equal((await agent.json("get_page_info", { tab: older.tab })).url, older.url());
  assert.equal(await activeTab(), older.tab);
  await newer.goto(`${newer.url()}?again`);
  assert.equal((await world.tabAt(newer.url())).id, newer.tab);
  assert.equal((await agent.json("get_page_info")).url, older.url());

  await newer.mouse.click(5, 5);
  await world.statusWhere(({ sessions }) => sessions[0].activeTab === newer.tab);
  await newer.close();
  await world.statusWhere((status) => status.tabs.every((tab) => tab.id !== newer.tab));
  assert.equal((await agent.json("get_page_info")).url, older.url());
  assert.match(await agent.error("get_page_info", { tab: newer.tab }), /has closed/);
});

test("a window that a page opens is a tab of its own, and the app's storage stays clean", async (t) => {
  const page = await world.page("<p>opener", { t });
  await page.reload();
  await page.evaluate(() => void window.open(`${location.href}?popup`));
  const popup = await world.tabAt(`${page.url()}?popup`);
  assert.notEqual(popup.id, page.tab);
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("a frame under a foreign page never connects", async (t) => {
  const site = await world.site({ "/frame": "<p>frame", "/after": "<p>after" });
  site.routes["/"] = `<!doctype html><iframe src="${site.url}/frame"></iframe>`;
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket));
  await page.goto(`http://127.0.0.1:${site.port}/`);
  await page.goto(`${site.url}/after`);
  await world.tabAt(`${site.url}/after`);
  assert.equal(sockets.length, 1);
});

test("a paused tab is out of reach until the user resumes it", async (t) => {
  const page = await world.page("<p>private", { t });
  await world.request({ method: "pauseTab", tab: page.tab, paused: true });
  await page.reload();
  assert.match(await agent.error("get_page_info"), /The user has paused/);
  assert.equal((await tabs()).find((tab) => tab.id === page.tab).url, new URL(page.url()).origin);
  await world.request({ method: "pauseTab", tab: page.tab, paused: false });
  assert.equal((await agent.json("get_page_info")).url, page.url());
});

test("a page's title reaches a terminal as text", async (t) => {
  const page = await world.page("<p>titled", { t });
  await page.evaluate(() => Object.assign(document, { title: "a\u0085[2J\u009bb\ud83d" }));
  await world.statusWhere((status) => status.tabs.some((tab) => tab.title.startsWith("a")));
  for (const command of [["status"], ["status", "--json"], ["call", "get_page_info", "--session", agent.name]]) {
    assert.ok((await world.cli(command)).stdout.includes("a\\u0085[2J\\u009bb\ufffd"), command.join(" "));
  }
});

test("a call that waits for a tab that went is taken by a tab that opens meanwhile", async (t) => {
  const gone = await wirePage(world, { tab: "gone" });
  gone.socket.close();
  await world.statusWhere((status) => status.tabs.every((tab) => tab.id !== "gone"));
  const asking = agent.json("get_page_info");
  // Calls are read in order, so the first is waiting once this one is answered.
  await agent.call("get_instructions");
  const opened = await wirePage(world, { tab: "opened" });
  t.after(() => opened.socket.close());
  opened.serve(() => ({ url: opened.url }));
  // The first comes back, as after a reload, and is no longer the one that the user last turned to.
  const back = await dial(world);
  t.after(() => back.socket.close());
  back.serve(() => ({ url: gone.url }));
  const earlier = identity("gone", gone.url);
  back.send({ type: "hello", url: gone.url, tabwire: { ...earlier, presence: { ...earlier.presence, focusedAt: 1 } } });
  assert.equal((await asking).url, opened.url);
});
