// What the proxy costs, as the difference from going to the same server directly. The two ways take turns.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { freePorts, lineMatching, repository, startWorld } from "../harness/index.mjs";
import { startProxy } from "../harness/proxy.mjs";
import { median, megabytesOf } from "./measure.mjs";

const MODULES = 1000;

/** The median of what `measure` gives for each URL, without the first fifth of the rounds. */
async function inTurns(urls, rounds, measure) {
  const results = urls.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, url] of urls.entries()) results[index].push(await measure(url));
  }
  return results.map((values) => median(values.slice(Math.ceil(rounds / 5))));
}

async function download(url, options) {
  const began = performance.now();
  const [response] = await once(get(url, options), "response");
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
  await finished(response.resume());
  return performance.now() - began;
}

async function smallRequest(site, proxy) {
  site.routes["/api.json"] = '{"ok":true}';
  // As a page's fetch, which is logged.
  const options = { agent: new Agent({ keepAlive: true }), headers: { "sec-fetch-dest": "empty" } };
  const [direct, proxied] = await inTurns([site.url, proxy.url], 2500, (url) => download(`${url}/api.json`, options));
  options.agent.destroy();
  return [{ work: "Added to a small request", value: proxied - direct, unit: "ms", target: 0.3 }];
}

async function largeDownload(world, site, proxy) {
  const megabytes = Array(1024).fill(Buffer.alloc(1 << 20, 1));
  site.routes["/large"] = (_, response) => Readable.from(megabytes).pipe(response);
  const { pid } = await world.status();
  const before = megabytesOf(pid);
  let peak = before;
  const sampling = setInterval(() => {
    peak = Math.max(peak, megabytesOf(pid));
  }, 10);
  const took = await download(`${proxy.url}/large`).finally(() => clearInterval(sampling));
  return [
    { work: "Extra memory during a 1 GB download", value: peak - before, unit: "MB", target: 10 },
    { work: "Speed of that download", value: 1024 / (took / 1000), unit: "MB/s" },
  ];
}

async function startVite(world) {
  const root = join(world.folder, "modules");
  mkdirSync(root);
  for (let n = 0; n < MODULES; n++) {
    const children = Array.from({ length: 10 }, (_, index) => 10 * n + index + 1).filter((child) => child < MODULES);
    const imports = children.map((child) => `import "./m${child}.js";\n`).join("");
    const last = n === 0 ? "window.loadedAt = performance.now();" : "";
    writeFileSync(join(root, `m${n}.js`), `${imports}export const name = "module ${n}";\n${last}`);
  }
  writeFileSync(join(root, "index.html"), '<!doctype html><head><script type="module" src="/m0.js"></script></head>');
  const port = await freePorts();
  const program = join(repository, "tests/node_modules/vite/bin/vite.js");
  const vite = world.spawn(process.execPath, [program, "--port", String(port), "--strictPort"], { cwd: root });
  await lineMatching(vite.stdout, /Local:/);
  return `http://localhost:${port}`;
}

/** The proxied page also runs the page script, and that is counted against the proxy. */
async function manyModules(world, agent) {
  const target = await startVite(world);
  const proxy = await startProxy(agent, target);
  const browser = await world.browser();
  const [direct, proxied] = await inTurns([target, proxy.url], 20, async (url) => {
    const page = await browser.newPage();
    await page.goto(url, { timeout: 120_000 });
    return page.evaluate(() => window.loadedAt).finally(() => page.close());
  });
  return [
    { work: "A 1,000-module Vite page, against direct", value: proxied / direct, unit: "×", target: 1.1 },
    { work: "That page, direct", value: direct, unit: "ms" },
  ];
}

export default async function proxyCost() {
  const world = await startWorld();
  try {
    const agent = await world.agent();
    const site = await world.site();
    const proxy = await startProxy(agent, site.url);
    return [
      ...(await smallRequest(site, proxy)),
      ...(await largeDownload(world, site, proxy)),
      ...(await manyModules(world, agent)),
    ];
  } finally {
    await world.close();
  }
}
