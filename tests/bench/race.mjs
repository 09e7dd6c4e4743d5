// The same work through Tabwire, its peers and a bare relay, with every answer checked.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectAgent } from "../harness/agent.mjs";
import { eventually, startWorld } from "../harness/index.mjs";
import { peers, relay, tabwire } from "./contenders.mjs";
import { median, megabytesOfFamily, table, timed, tokens } from "./measure.mjs";
import { APP_PAGE, documentOf, REQUEST_MS, sharedRoutes, tablePage } from "./pages.mjs";

const PAGES = [
  { name: "300-row table", body: tablePage(300), lastRow: "Order 300" },
  { name: "Material UI app", body: APP_PAGE, lastRow: "Order 100" },
  { name: "50,000 elements", body: tablePage(6250), lastRow: "Order 6250" },
];

const LABELS = {
  start: "Start to tool list, ms",
  restart: "the same with the hub running, ms",
  listTokens: "Tool list, tokens",
  memory: "Server RSS after the work, MB",
  sharedMemory: "PSS, MB",
  read: "Read an element, ms",
  click: "Click and see the result, ms",
  clickCalls: "calls",
  fill: "Fill and see the result, ms",
  fillCalls: "calls",
  slow: `Click with a ${REQUEST_MS} ms request, ms`,
  slowCalls: "calls",
  logs: "Read 201 console entries, ms",
  logsTokens: "tokens",
  snapshot: "Whole snapshot, ms",
  snapshotTokens: "tokens",
  screenshot: "Viewport screenshot, ms",
};

function launchOf(contender, world, forWork) {
  const { files = {}, env, workArgs, ...launch } = contender.launch(world);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(world.folder, name), text);
  const args = (forWork && workArgs) || launch.args;
  return { ...launch, args, cwd: world.folder, env: { ...world.env, ...env, BENCH_FAMILY: world.folder } };
}

async function inWorld(work) {
  const world = await startWorld();
  return work(world).finally(world.close);
}

/** From nothing running, so Tabwire's includes starting its hub. */
const start = (contender) =>
  inWorld(async (world) => {
    let listed;
    const timeStarts = async (afterEach) => {
      const times = [];
      for (let run = 0; run < 15; run++) {
        const began = performance.now();
        const agent = await connectAgent(launchOf(contender, world));
        listed = (await agent.client.listTools()).tools;
        times.push(performance.now() - began);
        await agent.close();
        await afterEach?.(world);
      }
      return median(times);
    };
    const figures = { start: await timeStarts(contender.stop), restart: contender.stop && (await timeStarts()) };
    const essentials = listed.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    return { ...figures, listTokens: tokens(JSON.stringify(essentials)) };
  });

const work = (contender, { body, lastRow }, routes) =>
  inWorld(async (world) => {
    const agent = await connectAgent(launchOf(contender, world, true));
    world.defer(agent.close);
    const site = await world.site({ ...routes, "/": documentOf(body, contender.script?.(world)) });
    const page = await contender.open(agent, world, `${site.url}/`);
    await eventually(
      async () => (await page.read()).includes("count 0") && (await page.logs()).includes("sync failed"),
    );

    const figures = {};
    const reading = async (name, read, ...expected) => {
      let reply;
      figures[name] = await timed(async () => {
        reply = await read();
        for (const part of expected)
          assert.ok(reply.includes(part), `${contender.name}: no "${part}" in ${reply.slice(0, 500)}`);
      });
      figures[`${name}Tokens`] = tokens(reply);
    };
    // Until the agent has seen the result: in the action's own reply, or else by reading.
    const acting = async (name, act) => {
      const calls = [];
      figures[name] = await timed(async () => {
        const [pending, expected] = act();
        let count = 1;
        for (let reply = await pending; !reply.includes(expected); reply = await page.read()) {
          assert.ok(++count < 5000, `${contender.name} never saw "${expected}"`);
        }
        calls.push(count);
      });
      figures[`${name}Calls`] = median(calls);
    };

    let [count, names] = [0, 0];
    await reading("read", page.read, "count 0");
    // Playwright MCP keeps only the last 181 of them.
    await reading("logs", page.logs, "sync step 20", "sync step 199", "sync failed");
    await acting("click", () => [page.click("#bump"), `count ${++count}`]);
    await acting("slow", () => [page.click("#slow"), `count ${++count}`]);
    await acting("fill", () => [page.fill(`n${++names}x`), `hello n${names}x`]);
    const memory = (kind) => megabytesOfFamily(`BENCH_FAMILY=${world.folder}`, kind);
    Object.assign(figures, { memory: memory("Rss"), sharedMemory: memory("Pss") });
    if (!page.snapshot) return figures;
    // Some peers give a label as CSS shows it, in capitals.
    assert.match(await page.snapshot(), /bump/i, contender.name);
    await reading("snapshot", page.snapshot, "Orders", lastRow);
    figures.screenshot = await timed(async () => assert.equal((await page.screenshot()).images.length, 1));
    if (contender === tabwire) {
      const [rss, pss] = [memory("Rss"), memory("Pss")];
      for (let more = 0; more < 5; more++) await world.agent({ env: { BENCH_FAMILY: world.folder } });
      Object.assign(figures, { furtherRss: (memory("Rss") - rss) / 5, furtherPss: (memory("Pss") - pss) / 5 });
    }
    return figures;
  });

function targets(name, [ours, baseline, ...others], isFirst) {
  const best = (key) => Math.min(...others.map((figures) => figures[key]));
  const ratio = (work, value, atLeast) => ({ work: `${name}: ${work}`, value, unit: "×", target: { atLeast } });
  const bound = (work, value, unit, target) => ({ work: `${name}: ${work}`, value, unit, target });
  const onEveryPage = [
    ratio("read an element, faster than the relay", baseline.read / ours.read, 1),
    ratio("read the console, faster than the relay", baseline.logs / ours.logs, 2),
    ratio("click and see, faster than the best peer", best("click") / ours.click, 10),
    ratio("fill and see, faster than the best peer", best("fill") / ours.fill, 10),
    bound("calls to click or fill and see", Math.max(ours.clickCalls, ours.fillCalls, ours.slowCalls), "", 1),
    bound("click with a request, beyond the request", ours.slow - REQUEST_MS, "ms", 10),
    ratio("snapshot, faster than the best peer", best("snapshot") / ours.snapshot, 2),
    ratio("snapshot, fewer tokens than the best peer", best("snapshotTokens") / ours.snapshotTokens, 2),
  ];
  if (!isFirst) return onEveryPage;
  return [
    { work: "Start to tool list", value: ours.start, unit: "ms", target: 20 },
    {
      work: "Start to tool list, faster than the best peer",
      value: best("start") / ours.start,
      unit: "×",
      target: { atLeast: 2 },
    },
    { work: "Tool list", value: ours.listTokens, unit: "tokens", target: 4000 },
    { work: "Hub plus launcher, RSS", value: ours.memory, unit: "MB", target: 20 },
    {
      work: "Hub plus launcher, smaller than the relay",
      value: baseline.memory / ours.memory,
      unit: "×",
      target: { atLeast: 4 },
    },
    { work: "Each further session, RSS", value: ours.furtherRss, unit: "MB", target: 5 },
    { work: "Each further session, PSS", value: ours.furtherPss, unit: "MB", target: 5 },
    bound("read an element", ours.read, "ms", 1),
    bound("click and see", ours.click, "ms", 5),
    bound("viewport screenshot", ours.screenshot, "ms", 250),
    ...onEveryPage,
  ];
}

export default async function race() {
  const [contenders, routes] = [[tabwire, relay, ...peers], await sharedRoutes()];
  const [rows, tables] = [[], []];
  for (const page of PAGES) {
    const isFirst = page === PAGES[0];
    const results = [];
    for (const contender of contenders) {
      results.push({ ...(isFirst && (await start(contender))), ...(await work(contender, page, routes)) });
    }
    rows.push(...targets(page.name, results, isFirst));
    const measured = Object.entries(LABELS).filter(([key]) => key in results[0]);
    const body = measured.map(([key, label]) => [label, ...results.map((figures) => figures[key])]);
    tables.push(table([page.name, ...contenders.map(({ name }) => name)], body));
  }
  return { rows, tables };
}
