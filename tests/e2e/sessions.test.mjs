import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { freePorts, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const tabsOf = async (agent) => (await agent.json("connection_status")).tabs.map((tab) => tab.id);

test("five launchers at once share one hub, and leave another program's port alone", async (t) => {
  const world = await useWorld(t);
  const other = createServer((_, response) => response.end("other")).listen(world.port, "127.0.0.1");
  await once(other, "listening");
  world.defer(() => other.close().closeAllConnections());

  const projects = ["a", "b", "c", "d", "e"].map((name) => world.project(name));
  const agents = await Promise.all(projects.map((cwd) => world.agent({ cwd })));
  const { sessions } = await world.status();
  assert.equal(new Set(agents.map((agent) => agent.name)).size, 5);
  assert.deepEqual(sessions.map((session) => session.name).sort(), agents.map((agent) => agent.name).sort());
  assert.deepEqual(agents.map((agent) => agent.port - world.port).sort(), [1, 2, 3, 4, 5]);
  assert.equal(await (await fetch(`http://127.0.0.1:${world.port}`)).text(), "other");
  assert.match((await agents[0].call("connection_status")).notes, new RegExp(`TABWIRE_PORT=${agents[0].port}`));
});

test("sessions in different projects never see each other's tabs, also after the hub is killed", async (t) => {
  const world = await useWorld(t);
  const first = await world.agent({ cwd: world.project("first") });
  const second = await world.agent({ cwd: world.project("second"), era: "2026" });
  assert.notEqual(first.name, second.name);
  assert.deepEqual([first.port, second.port], [world.port, world.port + 1]);
  const open = async ({ port }) => world.open((await world.site({ "/": "<p>Hello" }, { port })).url);
  const pages = [await open(first), await open(second)];
  for (const page of pages) await page.evaluate(() => Object.assign(window, { neverReloaded: true }));

  const eachSeesItsOwn = async () => {
    // The second goes first: it must not inherit the first's port while that one is silent.
    for (const [agent, own, other] of [
      [second, pages[1], pages[0]],
      [first, pages[0], pages[1]],
    ]) {
      const info = await agent.json("get_page_info");
      const status = await agent.json("connection_status");
      assert.equal(info.url, own.url());
      assert.deepEqual(status.tabs, [{ id: own.tab, url: own.url(), active: true }]);
      assert.deepEqual(info.server, status.server);
      assert.deepEqual([info.server.name, info.server.port], [agent.name, agent.port]);
      assert.match(await agent.error("get_page_info", { tab: other.tab }), /has no tab/);
    }
  };
  await eachSeesItsOwn();
  await world.killHub();
  await eachSeesItsOwn();

  await world.killHub();
  const newcomer = await world.agent({ cwd: world.project("third") });
  assert.equal(newcomer.port, world.port + 2);
  await eachSeesItsOwn();
  assert.deepEqual(await tabsOf(newcomer), []);
  for (const page of pages) assert.equal(await page.evaluate(() => window.neverReloaded), true);
});

test("a restored session ends when its launcher does", async (t) => {
  const world = await useWorld(t);
  const silent = await world.agent();
  await world.killHub();
  const caller = await world.agent();
  await world.statusWhere(({ sessions }) => sessions.length === 2);
  await silent.close();
  await world.statusWhere(({ sessions }) => sessions.length === 1 && sessions[0].name === caller.name);
});

test("a port that a session moved up to waits for its project while a tab uses it", async (t) => {
  const world = await useWorld(t);
  const first = await world.agent({ cwd: world.project("first") });
  const mover = await world.agent({ cwd: world.project("mover") });
  const page = await wirePage(world, { port: mover.port, tab: "kept" });
  await mover.close();
  await world.statusWhere(({ sessions }) => sessions.length === 1);

  const stranger = await world.agent({ cwd: world.project("stranger") });
  assert.equal(stranger.port, mover.port + 1);
  assert.deepEqual([await tabsOf(first), await tabsOf(stranger)], [[], []]);
  const successor = await world.agent({ cwd: mover.cwd });
  assert.equal(successor.port, mover.port);
  assert.deepEqual(await tabsOf(successor), ["kept"]);
  while ((await page.next("welcome")).name !== successor.name);
});

test("a tab that came before any agent goes to the first, and the user can assign it elsewhere", async (t) => {
  const world = await useWorld(t);
  await world.cli(["origins", "list"]);
  const page = await wirePage(world, { tab: "early" });
  assert.equal(page.welcome.name, null);
  const fromTerminal = async (options, ...more) =>
    JSON.parse((await world.cli(["call", "connection_status", ...more], options)).stdout.split("\n")[0]).tabs.length;
  assert.equal(await fromTerminal(), 1);

  const [first, second] = [await world.agent(), await world.agent({ cwd: world.project("second") })];
  assert.deepEqual([await tabsOf(first), await tabsOf(second)], [["early"], []]);
  assert.deepEqual([await fromTerminal({ cwd: first.cwd }), await fromTerminal({ cwd: second.cwd })], [1, 0]);
  assert.equal(await fromTerminal({ cwd: second.cwd }, "--session", first.name), 1);

  await world.request({ method: "assignOrigin", origin: "http://localhost:1", project: second.cwd });
  assert.deepEqual([await tabsOf(first), await tabsOf(second)], [[], ["early"]]);
});

test("each launcher's own variables count, Feedthrough's where Tabwire's are unset", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  const port = await freePorts();
  const env = { TABWIRE_PORT: "", FEEDTHROUGH_PORT: String(port), FEEDTHROUGH_ALLOWED_HOST_SUFFIXES: ".local" };
  const agent = await world.agent({ cwd: world.project("other"), env });
  assert.equal(agent.port, port);
  await wirePage(world, { port, origin: "http://app.local", tab: "local" });
  wirePage(world, { port, origin: "http://app.test" });
  wirePage(world, { origin: "http://other.local" });
  const { pendingOrigins } = await world.statusWhere((status) => status.pendingOrigins.length === 2);
  assert.deepEqual(pendingOrigins.map(({ origin }) => origin).sort(), ["http://app.test", "http://other.local"]);
  assert.deepEqual(await tabsOf(agent), ["local"]);
});
