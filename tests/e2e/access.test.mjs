// What the user takes away from agents, and what is another session's, stays out of reach by every way.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { binary, eventually, freePorts, lineMatching, repository, useWorld } from "../harness/index.mjs";
import { send, startProxy } from "../harness/proxy.mjs";
import { dial, identity, wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const timeline = async (of, args) => (await of.call("get_timeline", args)).text;
const decide = (origin, decision) => world.request({ method: "decideOrigin", origin, decision });
const pause = (tab, paused) => world.request({ method: "pauseTab", tab, paused });

let seq = 0;
/** Resolves once the hub has these events, each given as `[ts, event]`. */
async function report(page, ...timed) {
  const events = timed.map(([ts, event]) => ({ ts, event }));
  page.send({ type: "batch", document: "page", seq: ++seq, events, dropped: {} });
  await page.next("ack");
}
const log = (text, ts = Date.now()) => [ts, { type: "console", level: "log", args: [text] }];

for (const [way, withdraw, cause, restore] of [
  ["pausing its tab", (page) => pause(page.tab, true), /has paused/, (page) => pause(page.tab, false)],
  ["denying its origin", (page) => decide(new URL(page.url()).origin, "deny"), /lost access/],
]) {
  test(`${way} ends a call that is under way`, async (t) => {
    const site = await world.site({ "/": `<button onclick="this.append('!')">Go</button>` });
    const page = await world.open(site.url);
    t.after(() => page.close());
    const click = { action: "click", selector: "button" };
    const steps = [click, { action: "wait", value: "30000" }, click];
    const acting = agent.error("act", { steps, tab: page.tab });
    await page.getByText("Go!").waitFor();
    await withdraw(page);
    assert.match(await acting, cause);
    assert.equal(await page.textContent("button"), "Go!");
    // If it closed while paused, the next tab would start paused.
    await restore?.(page);
  });
}

test("what a page held back during a pause is not recorded after it", async () => {
  const page = await wirePage(world, { tab: "held" });
  page.serve(() => null);
  await pause("held", true);
  const during = Date.now();
  await eventually(() => Date.now() > during);
  await pause("held", false);
  await report(page, log("private", during), log("public"));
  assert.deepEqual(
    (await agent.json("get_console_logs", { tab: "held" })).flatMap(({ args }) => args),
    ["public"],
  );
  page.socket.terminate();
});

test("a pause outlives the hub, and so does its end", async (t) => {
  const own = await useWorld(t);
  const isPausedUnderNextHub = async () => {
    await own.cli(["stop"]);
    await own.cli(["call", "connection_status"]);
    await wirePage(own, { tab: "bank" });
    return (await own.status()).tabs[0].paused;
  };
  assert.equal(await isPausedUnderNextHub(), false);
  for (const paused of [true, false]) {
    await own.request({ method: "pauseTab", tab: "bank", paused });
    assert.equal(await isPausedUnderNextHub(), paused);
  }
});

test("denying a proxy's origin hides its traffic, and records no more", async () => {
  const { url } = await startProxy(agent, (await world.site()).url);
  await send(`${url}/earlier`);
  await decide(url, "deny");
  await send(`${url}/meanwhile`);
  assert.doesNotMatch(await timeline(agent), /earlier|meanwhile/);
  await decide(url, "forget");
  assert.match(await timeline(agent), /earlier/);
  assert.doesNotMatch(await timeline(agent), /meanwhile/);
});

test("denying a proxy's target takes its traffic and its tabs' history with it", async (t) => {
  const site = await world.site({ "/": "<!doctype html><script>console.log('balance')</script>" });
  const { url } = await startProxy(agent, site.url);
  const page = await world.open(url);
  t.after(() => page.close());
  await send(`${url}/statement`);
  const history = () => timeline(agent, { tab: page.tab });
  assert.match(await history(), /balance.*statement/s);
  await decide(site.url, "deny");
  await world.statusWhere(({ proxies }) => proxies.every((proxy) => proxy.url !== url));
  assert.doesNotMatch(await history(), /balance|statement/);
});

test("sessions with no project do not share their proxies' traffic", async (t) => {
  const [first, second] = [await world.agent({ cwd: "/" }), await world.agent({ cwd: "/" })];
  t.after(() => Promise.all([first.close(), second.close()]));
  const { url } = await startProxy(first, (await world.site()).url);
  await send(`${url}/payroll`);
  assert.match(await timeline(first), /payroll/);
  assert.doesNotMatch(await timeline(second), /payroll/);
  assert.deepEqual(await second.json("proxy", { action: "list" }), []);
});

test("a tab that passes to another project's server leaves its history behind", async (t) => {
  const port = await freePorts();
  const origin = `http://localhost:${port}`;
  for (const name of ["shop", "blog"]) {
    const own = await world.agent({ cwd: world.project(name) });
    t.after(own.close);
    const program = [join(repository, "tests/apps/processes/server.mjs"), "--port", port];
    const server = world.spawn("node", program, { cwd: own.cwd });
    await lineMatching(server.stdout, /Local/);
    // The hub remembers for a moment whose a port is, so the page reloads until it has learned.
    const page = await eventually(async () => {
      const loaded = await dial(world, { origin });
      loaded.send({ type: "hello", url: origin, tabwire: identity("turns", origin) });
      await loaded.next("welcome");
      return (await world.status()).tabs.some((tab) => tab.id === "turns" && tab.project === own.cwd) && loaded;
    });
    page.serve(() => null);
    await report(page, log(name));
    assert.deepEqual(
      (await own.json("get_console_logs")).flatMap(({ args }) => args),
      [name],
    );
    await server.stop();
  }
});

test("a navigate that waits for a tab holds up no other call", async (t) => {
  const own = await useWorld(t);
  const lone = await own.agent({ env: { BROWSER: "true" } });
  const { url } = await own.site();
  await own.request({ method: "decideOrigin", origin: url, decision: "deny" });
  const opening = lone.error("navigate", { url: (await own.site()).url, timeout: 2000 });
  let isWaiting = true;
  const refusals = async () => {
    while (isWaiting) assert.match(await lone.error("proxy", { action: "start", target: url }), /denied/);
  };
  const [failure] = await Promise.all([opening.finally(() => (isWaiting = false)), refusals(), refusals(), refusals()]);
  assert.match(failure, /no tab has connected/);
});

test("the type error takes in what a server and a build call an error", async (t) => {
  const files = { "package.json": JSON.stringify({ scripts: { check: "echo fine; echo 'Error: no database'" } }) };
  const own = await world.agent({ cwd: world.project("errors", files) });
  t.after(own.close);
  await own.call("proc", { action: "start", script: "check" });
  const page = await wirePage(world, { tab: "errs", port: own.port });
  page.serve(() => null);
  const build = (event) => [Date.now(), { type: "build", ...event }];
  await report(
    page,
    build({ kind: "update", files: [], reload: false }),
    build({ kind: "error", message: "bad token" }),
  );
  const errors = await timeline(own, { types: ["error"] });
  assert.match(errors, /process error "Error: no database"\n.*build error "bad token"/);
  assert.doesNotMatch(errors, /"fine"|hot update/);
});

test("stop returns only once a new hub can start, also when the hub was already stopping", async (t) => {
  const own = await useWorld(t);
  const dev = `node ${join(repository, "tests/apps/processes/server.mjs")} --stubborn`;
  const cwd = own.project("slow", { "package.json": JSON.stringify({ scripts: { dev } }) });
  assert.equal((await own.cli(["call", "proc", '{"action":"start"}'], { cwd })).code, 0);
  const first = own.cli(["stop"]);
  await eventually(async () => (await own.cli(["status"])).code !== 0);
  await own.cli(["stop"]);
  await lineMatching(own.spawn(binary, ["serve"]).stderr, /is running in/);
  assert.deepEqual((await own.status()).ports, [own.port]);
  assert.match((await first).stdout, /has stopped/);
});
