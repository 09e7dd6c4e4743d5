import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { isLongRun } from "../harness/faults.mjs";
import { useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const megabytesOf = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", pid])) / 1024;

/** Sends batches of 500 KB of logs through a wire page, as fast as the hub acknowledges them. */
async function floodOf(page, batches) {
  const event = { type: "console", level: "log", args: ["flood", { text: "many words ".repeat(40) }] };
  const events = Array.from({ length: 1000 }, () => ({ ts: Date.now(), event }));
  for (let seq = 1; seq <= batches; seq++) {
    page.send({ type: "batch", document: "flood-1", seq, events, dropped: {} });
    await page.next("ack");
  }
}

test("20 sessions with 200 tabs each reach their own while one tab floods", async (t) => {
  const world = await useWorld(t);
  const agents = [];
  for (let number = 0; number < 20; number++) agents.push(await world.agent({ cwd: world.project(`p${number}`) }));
  for (const [number, { port }] of agents.entries()) {
    for (let index = 0; index < 10; index++) {
      const tab = `s${number}t${index}`;
      (await wirePage(world, { port, tab })).serve(() => ({ title: tab }));
    }
  }
  const flooding = floodOf(await wirePage(world, { tab: "flood" }), isLongRun ? 1000 : 10);
  for (const [number, agent] of agents.entries()) {
    for (let index = 0; index < 10; index++) {
      assert.equal((await agent.json("get_page_info", { tab: `s${number}t${index}` })).title, `s${number}t${index}`);
    }
    assert.equal((await agent.json("connection_status")).tabs.length, number === 0 ? 11 : 10);
  }
  await flooding;
  const megabytes = megabytesOf((await world.status()).pid);
  assert.ok(megabytes < 100, `${megabytes} MB`);
});

test("memory stays flat over reloads and calls", async (t) => {
  // Even the short form makes enough calls that a leak of 10 KB in each is twice the growth allowed.
  const [reloads, calls] = isLongRun ? [1000, 100_000] : [20, 1200];
  const world = await useWorld(t);
  const agent = await world.agent();
  const { pid } = await world.status();
  const body = `<button onclick="this.textContent = Math.random(); console.log(this); fetch('/api.json')">Go</button><input>`;
  const page = await world.page(body, { routes: { "/api.json": "{}" } });
  const debug = await page.context().newCDPSession(page);
  const pageMegabytes = async () => {
    // The browser's own console would keep what was logged.
    await debug.send("Runtime.discardConsoleEntries");
    await debug.send("HeapProfiler.collectGarbage");
    return (await debug.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
  };
  const work = [
    ["click", { selector: "button" }],
    ["query_dom", { selector: "button" }],
    ["fill", { selector: "input", value: "text" }],
    ["inspect_element", { selector: "input" }],
    ["snapshot", {}],
    ["get_console_logs", { limit: 5 }],
  ];

  // The first half fills the journal's rings and the caches; the second must add nothing.
  const half = async () => {
    for (let count = 0; count < reloads / 2; count++) await agent.call("navigate", { url: "reload", timeout: 20_000 });
    const samples = [];
    for (let count = 0; count < calls / 2; count++) {
      await agent.call(...work[count % work.length]);
      if ((count + 1) % (calls / 4) === 0) samples.push(await pageMegabytes());
    }
    return { hub: megabytesOf(pid), page: samples };
  };
  const [first, second] = [await half(), await half()];
  t.diagnostic(JSON.stringify({ first, second }));
  assert.ok(second.hub - first.hub < 3, "the hub grew");
  assert.ok(second.page[1] - second.page[0] < 1 && second.page[1] - first.page[1] < 1, "the page grew");
});
