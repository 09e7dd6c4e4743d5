// Three agents in three work trees of one repository, with no port settings of their own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installAdapters } from "../harness/adapters.mjs";
import { binary, eventually, lineMatching, repository, useWorld } from "../harness/index.mjs";

const outer = await useWorld();
const VITE = join(repository, "tests/node_modules/vite/bin/vite.js");
const SERVER = join(repository, "tests/apps/processes/server.mjs");
const LOCAL = /Local: +(\S+)\s/;
installAdapters(outer.folder);

/** Each starts a dev server in `cwd`, and resolves to the URL to open. */
const WAYS = {
  proxy: (world, cwd) =>
    lineMatching(world.spawn(binary, ["run", "--", "node", SERVER], { cwd }).stderr, /open (\S+) to/),
  adapter: (world, cwd) => lineMatching(world.spawn("node", [VITE], { cwd }).stdout, LOCAL),
  "script tag": (world, cwd) => lineMatching(world.spawn("node", [SERVER, "--tag"], { cwd }).stdout, LOCAL),
};

const ORDERS = {
  "agents first": "agent0 agent1 agent2 tab2 tab0 tab1",
  "tabs first": "hub tab0 tab1 tab2 agent2 agent0 agent1",
  "taking turns": "agent1 tab0 tab2 agent2 tab1 agent0",
};

function workTrees(world) {
  const main = world.project("main", {
    "index.html": "<!doctype html><title>Shop</title>",
    "vite.config.mjs": `import tabwire from "tabwire/vite";
      export default { plugins: [tabwire()], cacheDir: ".cache", server: { port: ${world.port + 20} } };`,
  });
  symlinkSync(join(outer.folder, "node_modules"), join(world.folder, "node_modules"));
  const git = (...args) => execFileSync("git", args, { cwd: main, stdio: "ignore" });
  git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--no-gpg-sign", "-m", "Start");
  // Agents often keep their work trees inside the main one.
  const trees = [main, join(world.folder, "beside"), join(main, ".trees/inside")];
  for (const tree of trees.slice(1)) git("worktree", "add", "--detach", tree);
  return trees;
}

for (const [way, serve] of Object.entries(WAYS)) {
  for (const [order, steps] of Object.entries(ORDERS)) {
    test(`each agent sees only its own tab: by ${way}, ${order}`, async (t) => {
      const world = await useWorld(t);
      const trees = workTrees(world);
      const [agents, urls] = [[], []];
      const take = {
        hub: () => world.cli(["call", "connection_status"]),
        agent: async (index) => agents.push([index, await world.agent({ cwd: trees[index] })]),
        async tab(index) {
          urls[index] = new URL((await serve(world, trees[index]))[1]).href;
          const page = await outer.visit(urls[index]);
          world.defer(() => page.close());
          await world.tabAt(urls[index]);
        },
      };
      for (const [, step, index] of steps.matchAll(/([a-z]+)(\d?)/g)) await take[step](Number(index));
      for (const [index, agent] of agents) {
        const { tabs } = await agent.json("connection_status");
        assert.deepEqual(
          tabs.map((tab) => tab.url),
          [urls[index]],
        );
        assert.equal((await agent.json("get_page_info")).url, urls[index]);
      }
    });
  }
}

test("tabs that an adapter opened before any hub ran find their agents", async (t) => {
  const world = await useWorld(t);
  const trees = workTrees(world);
  const urls = [];
  for (const tree of trees) {
    const [, url] = await WAYS.adapter(world, tree);
    urls.push(url);
    await outer.visit(url);
  }
  const agents = await Promise.all(trees.map((cwd) => world.agent({ cwd })));
  const seen = async (agent) => (await agent.json("connection_status")).tabs.map((tab) => tab.url);
  await eventually(async () => (await world.status()).tabs.length === 3);
  assert.deepEqual(
    await Promise.all(agents.map(seen)),
    urls.map((url) => [url]),
  );
});
