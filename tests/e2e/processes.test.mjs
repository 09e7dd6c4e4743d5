import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connectControl } from "../harness/control.mjs";
import { eventually, freePorts, isRunning, useWorld } from "../harness/index.mjs";
import { agentWithScripts, isServed, pidAt, SERVER } from "../harness/scripts.mjs";

const world = await useWorld();
const agentWith = (t, scripts, { own = world, ...options } = {}) => agentWithScripts(own, t, scripts, options);

test("a package.json script starts behind a proxy, restarts, and stops with its proxy", async (t) => {
  const dev = `${SERVER} --port ${await freePorts()}`;
  const agent = await agentWith(t, {}, { files: { "package.json": JSON.stringify({ scripts: { dev } }) } });
  assert.deepEqual(await agent.proc("detect"), { type: "node", packageManager: "npm", scripts: { dev } });
  const started = await agent.proc("start", { label: "web" });
  assert.deepEqual(Object.keys(started), ["id", "pid", "url", "proxyUrl"]);
  const page = await world.open(started.proxyUrl);
  assert.equal((await agent.json("get_page_info")).title, "Shop");
  assert.match(await agent.error("proc", { action: "start" }), /"dev" is already running at http/);
  assert.deepEqual(await agent.proc("list"), [
    { ...started, command: dev, running: true, healthy: true, labels: ["web"] },
  ]);
  assert.deepEqual(await agent.proc("list", { label: "other" }), []);

  const earlier = await pidAt(started.url);
  assert.equal((await agent.proc("restart")).proxyUrl, started.proxyUrl);
  assert.notEqual(await pidAt(started.proxyUrl), earlier);
  assert.equal((await agent.json("connection_status")).tabs[0].id, page.tab);

  await agent.proc("stop", { id: "dev" });
  assert.deepEqual(await Promise.all([started.url, started.proxyUrl].map(isServed)), [false, false]);
  assert.equal((await agent.proc("list"))[0].running, false);
  await page.close();
});

test("the URL is that of the server itself, wherever it listens and whatever it prints", async (t) => {
  const backend = await world.site();
  const habits = { ipv6: "--host ::1", misleading: `--silent --backend ${backend.url}`, moving: "" };
  const agent = await agentWith(
    t,
    Object.fromEntries(Object.entries(habits).map(([name, flags]) => [`dev:${name}`, `${SERVER} ${flags}`])),
  );
  const started = await Promise.all(Object.keys(habits).map((name) => agent.proc("start", { script: `dev:${name}` })));
  for (const { proxyUrl } of started) assert.match(await (await fetch(proxyUrl)).text(), /__devtool_metrics.*Shop/s);

  const { id, url } = started[2];
  await fetch(`${url}/move`);
  const hasMoved = (process) => process.id === id && process.url !== url;
  await world.statusWhere((status) => status.processes.some(hasMoved));
  assert.ok(await pidAt((await agent.proc("list")).find(hasMoved).proxyUrl));
  assert.equal((await agent.json("proxy", { action: "list" })).length, 3);
});

test("stop frees a port that a grandchild holds against SIGTERM, in or out of the process group", async (t) => {
  const scripts = {
    dev: `sh -c '${SERVER} --stubborn; true'; true`,
    start: `${SERVER} --detach`,
    serve: `env -i PATH="$PATH" ${SERVER} --stubborn; true`,
  };
  const agent = await agentWith(t, scripts);
  const stops = Object.keys(scripts).map(async (script) => {
    const { id, url } = await agent.proc("start", { script, pty: script === "serve" });
    const grandchild = await pidAt(url);
    await agent.proc("stop", { id });
    assert.deepEqual([await isServed(url), isRunning(grandchild)], [false, false], script);
  });
  await Promise.all(stops);
});

test("the health check notices a server that runs on without listening", async (t) => {
  const agent = await agentWith(t, { dev: SERVER });
  await fetch(`${(await agent.proc("start")).url}/hang`);
  await eventually(async () => {
    const [{ running, healthy }] = await agent.proc("list");
    return running && healthy === false;
  });
});

test("output is plain, redacted, filtered and bounded", async (t) => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const scripts = {
    report: `printf '\\033[31mred\\033[0m\\n'; echo "port $TABWIRE_PORT $FEEDTHROUGH_PORT $FLAVOUR"; echo "[db] postgres://app:hunter2hunter2@localhost/shop"; cat key.pem; test -t 1 && echo terminal; exit 4`,
    flood: "echo 'the cause' >&2; seq 100000 150000",
  };
  const agent = await agentWith(t, scripts, { files: { "key.pem": key }, env: { FLAVOUR: "mint" } });
  const started = await agent.call("proc", { action: "start", script: "report" });
  assert.equal(started.json.exitCode, 4);
  const { output, ...rest } = await agent.proc("output");
  assert.deepEqual(rest, { id: "report", running: false, exitCode: 4, truncated: false });
  assert.ok(output.startsWith(`red\nport ${agent.port} ${agent.port} mint\n[db] postgres://app:`), output);
  for (const secret of ["hunter2", key.split("\n")[1], "terminal"])
    assert.ok(!(output + started.text).includes(secret), secret);
  const matching = async (match, id = "report") => (await agent.proc("output", { id, match })).output;
  assert.equal(await matching("hunter2"), "");
  assert.match(await matching("[DB]"), /^\[db\][^\n]*$/);
  await agent.proc("restart", { pty: true });
  assert.equal(await matching("^(red|term)"), "red\nterminal");

  await agent.proc("start", { script: "flood" });
  const flood = await agent.call("proc", { action: "output", id: "flood" });
  assert.ok(flood.json.truncated && flood.json.output.endsWith("\n150000"));
  const offset = Number(flood.notes.match(/offset=(\d+)/)[1]);
  assert.ok((await agent.proc("output", { id: "flood", offset })).output.endsWith(`\n${150000 - offset}`));
  assert.deepEqual([await matching("cause", "flood"), await matching("100000", "flood")], ["the cause", ""]);
});

test("errors and a crash reach the timeline, and a failed start says why", async (t) => {
  const agent = await agentWith(t, {
    dev: SERVER,
    start: "echo 'Error: no database' >&2; exit 1",
    watch: "echo watching; read never",
  });
  const watching = agent.call("proc", { action: "start", script: "watch" });
  assert.match(
    await agent.error("proc", { action: "start", script: "start" }),
    /"exitCode":1.*failed to start.*no database/s,
  );
  const { url, proxyUrl } = await agent.proc("start");
  await fetch(`${url}/fail`);
  await isServed(`${url}/crash`);
  await world.statusWhere((status) => status.processes.some((process) => process.url === url && !process.running));
  const { text } = await agent.call("get_timeline", { types: ["process"] });
  assert.deepEqual([...text.matchAll(/process error "(.*)"/g)].map((match) => match[1]).sort(), [
    "Error: no database",
    "TypeError: order is undefined",
    "process dev ended with code 3",
    "process start ended with code 1",
  ]);
  assert.equal((await fetch(proxyUrl)).status, 502);
  assert.match((await watching).notes, /It is running.*"watching"/s);
});

test("only the scripts of a folder in the project can run", async (t) => {
  const web = { "web/package.json": '{"scripts":{"where":"pwd"}}', "web/pnpm-lock.yaml": "" };
  const agent = await agentWith(t, { dev: "true" }, { files: web, env: { PATH: "/nowhere" } });
  const outside = world.project("outside", { "package.json": '{"scripts":{"dev":"true"}}' });
  symlinkSync(outside, join(agent.cwd, "link"));
  const refusal = (args) => agent.error("proc", { action: "start", ...args });
  assert.match(await refusal({ script: "echo hello" }), /no script "echo hello".*one of: "dev"/);
  for (const path of ["../outside", outside, "link"]) assert.match(await refusal({ path }), /outside this project/);
  assert.match(await refusal({ path: "missing" }), /no folder "missing"/);
  assert.match(await refusal({ path: "web", script: "where" }), /pnpm was not found/);
  assert.match(await refusal({ id: "x".repeat(81) }), /at most 80 bytes/);
  writeFileSync(join(agent.cwd, "tabwire.kdl"), 'script "dev" "true" cwd="../outside"');
  assert.match(await refusal({}), /outside this project/);
  writeFileSync(join(agent.cwd, "tabwire.kdl"), '\nscript "dev" "true" dir="web"');
  assert.match(await refusal({}), /tabwire\.kdl:2: a script has no "dir"/);
  assert.deepEqual(await agent.proc("list"), []);
});

test("tabwire.kdl names proxies, and starts nothing unasked", async (t) => {
  const [site, port] = [await world.site({ "/": "API" }), await freePorts()];
  const agent = await agentWith(t, {}, { files: { "tabwire.kdl": `proxy api "${site.url}" port=${port}` } });
  assert.deepEqual((await agent.proc("detect")).proxies, { api: site.url });
  assert.deepEqual(await agent.json("proxy", { action: "list" }), []);
  assert.equal((await agent.json("proxy", { action: "start", target: "api" })).listen_addr, `127.0.0.1:${port}`);
  assert.equal((await agent.json("proxy", { action: "stop", target: "api" })).stopped, true);
});

test("a process is its project's: it outlives the agent, and the window can stop it", async (t) => {
  const stranger = await agentWith(t, {});
  const first = await agentWith(t, { dev: `${SERVER} --tag` });
  const { pid, url } = await first.proc("start");
  const isIt = (process) => process.pid === pid;
  assert.deepEqual(await stranger.proc("list"), []);
  assert.match(await stranger.error("proc", { action: "stop", id: "dev" }), /no process "dev"/);
  assert.equal((await stranger.proc("list", { global: true })).find(isIt).project, first.cwd);

  await first.close();
  await world.statusWhere((status) => status.sessions.every((session) => session.name !== first.name));
  const page = await world.open(url);
  const second = await world.agent({ cwd: first.cwd });
  assert.equal((await second.json("connection_status")).tabs[0].id, page.tab);
  assert.ok((await second.json("proc", { action: "list" })).find(isIt).running);
  await world.request({ method: "stopProcess", project: first.cwd, id: "dev" });
  assert.equal(isRunning(pid), false);
});

test("no tree outlives its hub, however the hub ends", async (t) => {
  const own = await useWorld(t);
  const agent = await agentWith(t, { dev: `${SERVER} --detach`, start: `${SERVER} --stubborn` }, { own });
  const orphan = await pidAt((await agent.proc("start")).url);
  await own.killHub();
  await eventually(async () => assert.deepEqual(await agent.proc("list"), []));
  assert.equal(isRunning(orphan), false);

  const server = await pidAt((await agent.proc("start", { script: "start" })).url);
  const { pid } = await own.status();
  const control = await connectControl(own.home);
  await control.request({ method: "stop" });
  const report = { command: "late", pid: process.pid, lines: [], truncated: false, healthy: false };
  await assert.rejects(control.request({ method: "reportProcess", report }), /shutting down/);
  await eventually(() => !isRunning(pid));
  assert.equal(isRunning(server), false);
  assert.deepEqual(readdirSync(join(own.home, "processes")), []);
});
