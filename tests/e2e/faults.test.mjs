import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LEDGER_PAGE, ROUNDS, startWorker, strikeDuring, surviveHubDeaths } from "../harness/faults.mjs";
import { binary, eventually, freePorts, isRunning, lineMatching, useWorld } from "../harness/index.mjs";

test("the hub is killed in the middle of calls", async (t) => {
  const world = await useWorld(t);
  await surviveHubDeaths(t, world);
});

test("a launcher is killed in the middle of calls", async (t) => {
  const world = await useWorld(t);
  const [bystander, victim] = [await startWorker(world, "bystander"), await startWorker(world, "victim")];
  for (const worker of [bystander, victim]) await world.open(worker.url);
  for (let round = 0; round < ROUNDS; round++) {
    await strikeDuring([bystander, victim], async () => {
      const { pid, name, cwd, port } = victim.agent;
      process.kill(pid, "SIGKILL");
      await world.statusWhere(({ sessions }) => sessions.every((session) => session.name !== name));
      victim.agent = await world.agent({ cwd });
      assert.equal(victim.agent.port, port);
    });
  }
  for (const worker of [bystander, victim]) worker.check();
  assert.equal(bystander.done.length, bystander.sent);
  assert.equal((await world.status()).sessions.length, 2);
});

test("the browser is killed in the middle of calls", async (t) => {
  const world = await useWorld(t);
  const [bystander, victim] = [await startWorker(world, "bystander"), await startWorker(world, "victim")];
  await world.open(bystander.url);
  let browser;
  const openBrowser = async () => {
    const earlier = (await world.status()).tabs.map((tab) => tab.id);
    browser = world.openPlainChromium(victim.url);
    await world.statusWhere(({ tabs }) => tabs.some((tab) => !earlier.includes(tab.id)));
  };
  await openBrowser();
  for (let round = 0; round < ROUNDS; round++) {
    await strikeDuring([bystander, victim], async () => {
      process.kill(-browser.pid, "SIGKILL");
      await openBrowser();
    });
  }
  for (const worker of [bystander, victim]) worker.check();
  assert.equal(bystander.done.length, bystander.sent);
});

test("a dev server is killed in the middle of calls", async (t) => {
  const world = await useWorld(t);
  const port = await freePorts();
  // The worker process is what a careless stop would leave behind.
  const server = `const worker = require("node:child_process").spawn("sleep", ["600"]);
    require("node:http").createServer((request, response) => {
      response.setHeader("content-type", "text/html");
      response.end(request.url === "/pids" ? JSON.stringify([process.pid, worker.pid]) : ${JSON.stringify(`<!doctype html>${LEDGER_PAGE}`)});
    }).listen(${port}, "127.0.0.1", () => console.log("http://localhost:${port}/"));`;
  const cwd = world.project("app", { "package.json": '{"scripts":{"dev":"node server.cjs"}}', "server.cjs": server });
  const agent = await world.agent({ cwd });
  const start = () => agent.json("proc", { action: "start", script: "dev" });
  const { proxyUrl } = await start();
  await world.open(proxyUrl);
  let calls = 0;
  const caller = {
    step: async () => Boolean(await agent.call("fill", { selector: "#field", value: String(++calls) })),
  };
  for (let round = 0; round < ROUNDS; round++) {
    const pids = await (await fetch(`http://127.0.0.1:${port}/pids`)).json();
    await strikeDuring([caller], async () => {
      process.kill(pids[0], "SIGKILL");
      await world.statusWhere(({ processes }) => processes.every((entry) => !entry.running));
      await eventually(() => !pids.some(isRunning));
      assert.equal((await fetch(proxyUrl)).status, 502);
      assert.equal((await start()).proxyUrl, proxyUrl);
    });
  }
});

test("on a full disk the hub works, says what it cannot store, and leaves the settings whole", async (t) => {
  const world = await useWorld(t);
  const [path, stored] = [join(world.home, "settings.json"), '{"version": 1, "allowedOrigins": ["https://a.example"]}'];
  mkdirSync(world.home);
  writeFileSync(path, stored);
  // With a file size limit of nothing, each write fails as it does on a full disk.
  const hub = world.spawn("sh", ["-c", `trap '' XFSZ; ulimit -f 0; exec "$0" serve`, binary]);
  await lineMatching(hub.stderr, /is running/);
  const agent = await world.agent();
  await world.page("<p>Still here");

  const refused = await world.cli(["origins", "allow", "https://b.example"]);
  assert.ok(refused.code === 1 && refused.stderr.includes(`cannot write ${path}`), refused.stderr);
  assert.match(await agent.error("get_timeline", { export: "jsonl" }), /exports/);
  assert.equal((await agent.json("query_dom", { selector: "p" }))[0].textContent, "Still here");
  assert.equal(readFileSync(path, "utf8"), stored);
  assert.deepEqual(
    readdirSync(world.home).filter((name) => name.startsWith(".tmp")),
    [],
  );
});
