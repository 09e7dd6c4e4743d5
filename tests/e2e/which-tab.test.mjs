// A call lands in the tab, and on the element, that the agent meant.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, lineMatching, repository, useWorld } from "../harness/index.mjs";

const outer = await useWorld();
const SERVER = join(repository, "tests/apps/processes/server.mjs");
const DELETE = `<button onclick="this.textContent = 'Deleted'">Delete</button>`;

/** Opens a URL in the shared browser, as the user would. */
async function userOpens(world, url) {
  const page = await outer.visit(url);
  world.defer(() => page.close());
  return Object.assign(page, { tab: (await world.tabAt(url)).id });
}

async function twoApps(world) {
  const sites = [await world.site({ "/": DELETE }), await world.site({ "/": DELETE })];
  return sites.map((site) => `${site.url}/`);
}

async function serveFrom(world, cwd) {
  const [, url] = await lineMatching(world.spawn("node", [SERVER, "--tag"], { cwd }).stdout, /Local: +(\S+)\s/);
  return new URL(url).href;
}

test("an action stays in the tab that the session last used; a read follows the user, and says so", async (t) => {
  const world = await useWorld(t);
  const [agent, urls] = [await world.agent(), await twoApps(world)];
  const first = await userOpens(world, urls[0]);
  await agent.call("snapshot");
  const second = await userOpens(world, urls[1]);
  assert.match((await agent.call("connection_status")).notes, RegExp(`Actions go to tab ${first.tab}`));
  assert.doesNotMatch((await agent.call("click", { selector: "text=Delete" })).text, /This is tab/);
  assert.deepEqual([await first.textContent("button"), await second.textContent("button")], ["Deleted", "Delete"]);

  await second.mouse.click(300, 300);
  await world.statusWhere(({ sessions }) => sessions[0].activeTab === second.tab);
  const read = await agent.call("get_page_info");
  assert.equal(read.json.url, urls[1]);
  assert.match(read.notes, RegExp(`This is tab ${second.tab} at .* The last call was in tab ${first.tab}\\.`));

  await first.mouse.click(300, 300);
  await world.statusWhere(({ sessions }) => sessions[0].activeTab === first.tab);
  await agent.call("wait_for", { text: "Deleted", gone: true, timeout: 0 });
  await second.close();
  await world.statusWhere(({ tabs }) => tabs.length === 1);
  assert.match(
    (await agent.call("hover", { selector: "button" })).notes,
    RegExp(`This is tab ${first.tab}.* has gone`),
  );
});

test("commands from a terminal go on in one tab too", async (t) => {
  const world = await useWorld(t);
  const urls = await twoApps(world);
  await world.cli(["call", "connection_status"]);
  const first = await userOpens(world, urls[0]);
  await world.cli(["call", "snapshot"]);
  await userOpens(world, urls[1]);
  await world.cli(["call", "click", '{"selector":"button"}']);
  assert.equal(await first.textContent("button"), "Deleted");
});

test("a tab that is served from no project does not outrank the project's", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  await userOpens(world, (await twoApps(world))[0]);
  const own = await userOpens(world, await serveFrom(world, agent.cwd));
  assert.equal((await agent.json("get_page_info")).url, own.url());
  assert.equal(await agent.json("evaluate", { code: "location.href" }), own.url());
});

test("after a hub restart an old ref is stale, and the history says what went", async (t) => {
  const world = await useWorld(t);
  const [agent, urls] = [await world.agent(), await twoApps(world)];
  const [second, first] = [await userOpens(world, urls[1]), await userOpens(world, urls[0])];
  const [ref] = (await agent.call("snapshot")).text.match(/@e\d+/);
  assert.doesNotMatch((await agent.call("get_console_logs")).text, /restarted/);
  await world.killHub();
  await agent.call("snapshot", { tab: second.tab });
  assert.match(await agent.error("click", { selector: ref }), /stale/i);
  assert.equal(await second.textContent("button"), "Delete");
  for (const tool of ["get_console_logs", "get_network_requests", "get_timeline"]) {
    assert.match(
      (await agent.call(tool, { tab: first.tab })).text,
      /The hub has restarted.* went with the earlier one/,
    );
  }
  assert.doesNotMatch((await agent.call("get_timeline", { since: Date.now() })).text, /restarted/);
});

test("agents in two folders of one repository each get their own app", async (t) => {
  const world = await useWorld(t);
  const kdl = `script "dev" "node server.mjs"`;
  const app = (name) => ({ [`${name}/tabwire.kdl`]: kdl, [`${name}/server.mjs`]: readFileSync(SERVER) });
  const root = world.project("monorepo", { ...app("admin"), ...app("shop") });
  const [admin, shop] = [
    await world.agent({ cwd: join(root, "admin") }),
    await world.agent({ cwd: join(root, "shop") }),
  ];
  const pages = [];
  for (const agent of [admin, shop]) {
    pages.push(await userOpens(world, (await agent.json("proc", { action: "start" })).proxyUrl));
  }
  assert.notEqual(pages[0].url(), pages[1].url());
  assert.equal(await admin.json("evaluate", { code: "location.href" }), pages[0].url());
  assert.equal(await shop.json("evaluate", { code: "location.href" }), pages[1].url());
  assert.match((await admin.call("snapshot", { tab: pages[1].tab })).notes, /another folder of this project: .*shop/);
});

test("a nested repository's tab goes to the agent around it, and every reply says whose app it is", async (t) => {
  const world = await useWorld(t);
  const unrelated = await world.agent({ cwd: world.project("unrelated") });
  const enclosing = await world.agent({ cwd: world.project("outer") });
  const page = await userOpens(world, await serveFrom(world, world.project("outer/web")));
  assert.deepEqual((await unrelated.json("connection_status")).tabs, []);
  const WHOSE = /runs in another project: .*outer.web/;
  for (const tool of ["connection_status", "snapshot"]) assert.match((await enclosing.call(tool)).notes, WHOSE);
  await page.close();
  await world.statusWhere(({ tabs }) => tabs.length === 0);
  assert.match((await enclosing.call("get_timeline")).notes, WHOSE);
});

test("arguments that a tool does not have are named", async (t) => {
  const agent = await outer.agent();
  const page = await outer.page(DELETE, { t });
  const reply = await agent.call("click", { selector: "button", button: "right", count: 2, force: null });
  assert.match(reply.notes, /^Ignored, since click has no such argument: "button", "count"\.$/m);
  assert.equal(await page.textContent("button"), "Deleted");
  const steps = [{ action: "hover", selector: "button", text: "x" }];
  assert.match((await agent.call("act", { steps })).notes, /no such argument: "steps\.0\.text"/);
});

for (const [name, skew] of [
  ["ahead", 15_000],
  ["behind", -3_600_000],
]) {
  test(`a page whose clock is ${name} works, and its events have the hub's times`, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent();
    const clock = `<script>{ window.skew = ${skew}; const real = Date.now; Date.now = () => real() + window.skew; }</script>`;
    const site = await world.site({
      "/": `<!doctype html>${clock}${world.scriptTag()}<script>console.log("early")</script>${DELETE}`,
    });
    const began = Date.now();
    const page = await userOpens(world, `${site.url}/`);
    await agent.call("click", { selector: "button" });
    const [{ ts }] = await eventually(() => agent.json("get_console_logs"));
    assert.ok(ts >= began && ts <= Date.now(), `${ts - began} ms after the start`);
    await page.evaluate(() => Object.assign(window, { skew: window.skew + 60_000 }).skew);
    assert.equal(await agent.json("evaluate", { code: "window.runs = (window.runs ?? 0) + 1" }), 1);
  });
}
