import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { socketPath } from "../harness/control.mjs";
import { useWorld } from "../harness/index.mjs";
import { newUser } from "../harness/user.mjs";
import { dial, wirePage } from "../harness/wire.mjs";

const userOf = (world, files, variables) => newUser(world, files, { TABWIRE_HOME: world.home, ...variables });

async function faultsFound(user) {
  const { code, stdout } = await user.run("doctor");
  assert.equal(code, 1, stdout);
  return stdout;
}

async function listening(t, server, ...address) {
  await once(server.listen(...address), "listening");
  t.after(() => server.close());
}

test("it follows a newcomer from nothing to a connected tab, and starts nothing itself", async (t) => {
  const world = await useWorld(t);
  const user = userOf(world, { ".cursor/mcp.json": "{}" });
  const fresh = await user.succeeds("doctor");
  assert.match(fresh, /note +Cursor does not have Tabwire\n +Run: tabwire setup cursor\n/);
  assert.match(fresh, /note +No hub is running/);
  assert.equal((await world.cli(["status"])).code, 1);

  await user.succeeds("setup");
  const agent = await world.agent();
  assert.match(await user.succeeds("doctor"), new RegExp(`note +Session ${agent.name} .* sees no tab\n.*tabwire run`));

  await wirePage(world, { tab: "abc" });
  const healthy = await user.succeeds("doctor");
  assert.deepEqual(healthy.match(/^(ok|note|FIX) +\S+/gm), [
    "ok    Cursor",
    "ok    The",
    "ok    Pages",
    "ok    Session",
  ]);
  assert.match(healthy, /Nothing is broken/);
});

test("it names broken configs, a taken port, and waiting and denied origins", async (t) => {
  const world = await useWorld(t);
  await listening(t, createServer(), world.port, "127.0.0.1");
  const agent = await world.agent();
  const page = await dial(world, { port: agent.port, origin: "https://new.example" });
  page.send({ type: "hello", url: "https://new.example/" });
  await world.statusWhere((status) => status.pendingOrigins.length > 0);
  await world.cli(["origins", "deny", "https://old.example"]);

  const gone = JSON.stringify({ mcpServers: { tabwire: { command: "/moved/tabwire" } } });
  const report = await faultsFound(userOf(world, { ".cursor/mcp.json": gone, ".codex/config.toml": "[" }));
  assert.match(report, /FIX +Cursor starts "\/moved\/tabwire", which does not exist\n +Run: tabwire setup cursor/);
  assert.match(report, /FIX +Codex: cannot read .*config\.toml: it is not valid TOML/);
  assert.match(report, new RegExp(`FIX +Another program holds port ${world.port},.*\n.*TABWIRE_PORT`));
  assert.match(report, /FIX +https:\/\/new\.example waits .*\n.*tabwire origins allow https:\/\/new\.example/);
  assert.match(report, /note +https:\/\/old\.example is denied/);
  assert.match(report, /4 things to fix/);
  assert.match(await faultsFound(userOf(world, {}, { TABWIRE_PORT: "80a" })), /FIX +TABWIRE_PORT is "80a"/);
});

test("it tells a hub that has lost its socket from no hub", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  const socket = socketPath(world.home);
  renameSync(socket, `${socket}.moved`);
  world.defer(() => renameSync(`${socket}.moved`, socket));
  assert.match(await faultsFound(userOf(world)), /FIX +A hub is running in .* socket cannot be reached\n +Quit/);
});

test("it reports a hub of another version", async (t) => {
  const world = await useWorld(t);
  mkdirSync(world.home);
  const admit = (socket) => socket.once("data", () => socket.end('{"version":"0.0.1","pid":7}\n'));
  await listening(t, createServer(admit), socketPath(world.home));
  assert.match(await faultsFound(userOf(world)), /FIX .*\(pid 7\) is version 0\.0\.1 .*`tabwire stop`/);
});

test("with no tab, it names the browser's permission as a cause and gives no all-clear", async (t) => {
  const world = await useWorld(t);
  const user = userOf(world, {});
  await world.agent();
  const report = await user.succeeds("doctor");
  assert.match(report, /note .*browser may block.*\n.*local network access permission/);
  assert.match(report, /\nNo tab is connected\. .*\n$/);
  await wirePage(world, { tab: "abc" });
  assert.doesNotMatch(await user.succeeds("doctor"), /permission/);
});
