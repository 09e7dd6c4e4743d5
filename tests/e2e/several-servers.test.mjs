// Scripts and repositories with more than one server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { binary, eventually, freePorts, lineMatching, useWorld } from "../harness/index.mjs";
import { agentWithScripts, isServed, SERVER, withProc } from "../harness/scripts.mjs";

const world = await useWorld();

test("the URL is the web server's when an API starts first, and the API is listed", {
  concurrency: true,
}, async (t) => {
  const scripts = {
    "a labelled web server": (api, web) => `${api} --api & sleep 3; ${web}`,
    "a web server that prints nothing": (api, web) => `${api} --api & sleep 3; ${web} --silent`,
    "an API that serves a page too": (api, web) => `${api} --silent & sleep 3; ${web}`,
  };
  const check = async (t, script) => {
    const port = await freePorts(2);
    const [api, web] = [port, port + 1].map((number) => `http://localhost:${number}`);
    const agent = await agentWithScripts(world, t, {
      dev: script(`${SERVER} --port ${port}`, `${SERVER} --port ${port + 1}`),
    });
    const { url, otherUrls, proxyUrl } = await agent.proc("start");
    assert.deepEqual({ url, otherUrls }, { url: web, otherUrls: [api] });
    assert.deepEqual((await agent.proc("list"))[0].otherUrls, [api]);
    assert.match(await (await fetch(proxyUrl)).text(), /Shop/);
    await agent.proc("stop");
  };
  await Promise.all(Object.entries(scripts).map(([name, script]) => t.test(name, (t) => check(t, script))));
});

test("a lone API gets the URL, but does not take that of a web server that is down", {
  concurrency: true,
}, async (t) => {
  const agent = await agentWithScripts(world, t, { api: `${SERVER} --api`, dev: `${SERVER} --api & ${SERVER}; wait` });
  const [lone, both] = await Promise.all(["api", "dev"].map((script) => agent.proc("start", { script })));
  assert.deepEqual(await (await fetch(lone.proxyUrl)).json(), {});

  await isServed(`${both.url}/crash`);
  await eventually(async () => {
    const { url, healthy } = (await agent.proc("list")).find(({ id }) => id === "dev");
    assert.deepEqual({ url, healthy }, { url: both.url, healthy: false });
  }, 30_000);
});

test("a script that is itself tabwire run is listed once", async (t) => {
  const dev = `"${binary}" run -- ${SERVER}`;
  const agent = await agentWithScripts(world, t, { dev });
  const listed = async () => (await agent.proc("list")).filter(({ running }) => running).map(({ id }) => id);
  const { url } = await agent.proc("start");
  assert.deepEqual(await listed(), ["dev"]);
  await agent.proc("stop");
  assert.equal(await isServed(url), false);

  const run = world.spawn(binary, ["run", "--", "sh", "-c", `${dev}; true`], { cwd: agent.cwd });
  await lineMatching(run.stderr, /tabwire: open/);
  assert.deepEqual(await listed(), ["terminal"]);
});

test("agents in two folders of one repository each get their own server", async () => {
  const manifest = JSON.stringify({ scripts: { dev: SERVER } });
  const root = world.project("monorepo", { "admin/package.json": manifest, "shop/package.json": manifest });
  const [admin, shop, top] = await Promise.all(
    ["admin", "shop", "."].map(async (folder) => withProc(await world.agent({ cwd: join(root, folder) }))),
  );
  const adminServer = await admin.proc("start");
  assert.match(await shop.error("proc", { action: "stop" }), /Give id one of: "admin\/dev"/);
  const shopServer = await shop.proc("start");
  assert.deepEqual([adminServer.id, shopServer.id], ["admin/dev", "shop/dev"]);
  assert.match(await (await fetch(shopServer.proxyUrl)).text(), /monorepo\/shop</);
  assert.match(await top.error("proc", { action: "start", path: "shop" }), /"shop\/dev" is already running/);

  for (const args of [{}, { id: "dev" }, { script: "dev" }])
    assert.equal((await shop.proc("output", args)).id, "shop/dev");
  await shop.proc("stop");
  assert.deepEqual(await Promise.all([adminServer.url, shopServer.url].map(isServed)), [true, false]);
});
