// What the user granted or denied holds exactly as long as they said.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { makeCertificate } from "../harness/certificates.mjs";
import { useWorld } from "../harness/index.mjs";
import { dial, wirePage } from "../harness/wire.mjs";

const decide = (world, origin, decision) => world.request({ method: "decideOrigin", origin, decision });

test("a denial holds although the file that has it is damaged, and so does one that the file cannot take", async (t) => {
  const world = await useWorld(t);
  const write = (text) => writeFileSync(join(world.home, "settings.json"), text);
  mkdirSync(world.home);
  write(`{"showPanle": false, "deniedOrigins": ["http://localhost:1"]}`);
  await world.agent();
  await assert.rejects(dial(world, { origin: "http://localhost:1" }), /403/);
  await wirePage(world, { origin: "http://localhost:2" });
  await assert.rejects(decide(world, "http://localhost:2", "deny"), /cannot be read/);
  await assert.rejects(dial(world, { origin: "http://localhost:2" }), /403/);

  write(`{"deniedOrigins": ["http://localhost:3"]}`);
  await world.statusWhere(({ problems }) => problems.length === 0);
  await assert.rejects(dial(world, { origin: "http://localhost:3" }), /403/);
  await wirePage(world, { origin: "http://localhost:1" });
});

test("permission to send messages ends with Allow once", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const origin = "https://staging.example";
  const maySend = async () => (await world.status()).origins[0].maySendMessages;
  await decide(world, origin, "allowOnce");
  await world.request({ method: "allowMessages", origin, allowed: true });
  assert.equal(await maySend(), true);
  await world.killHub();
  await agent.call("get_instructions");
  for (const decision of ["allowOnce", "allow"]) {
    await decide(world, origin, decision);
    assert.equal(await maySend(), false, decision);
  }
});

test("a public suffix is refused, in the settings and in the variable", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  for (const suffix of [".com", "*.co.uk", "vercel.app"]) {
    await assert.rejects(world.request({ method: "changeSettings", hostSuffixes: [".test", suffix] }), /public suffix/);
  }
  await world.request({ method: "changeSettings", hostSuffixes: [".shop.co.uk", ".internal", ".local"] });
  const { stderr } = await world.cli(["status"], { env: { TABWIRE_ALLOWED_HOST_SUFFIXES: ".dev" } });
  assert.match(stderr, /\.dev is a public suffix/);
});

test("a remote HTTPS page asks, is read and driven once allowed, and is cut off when revoked", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const html = `<!doctype html><head>${world.scriptTag()}</head><button onclick="fetch('/api/orders', { method: 'POST' })">Order</button>`;
  const server = createServer(makeCertificate(world.folder, "staging.example"), ({ method }, response) =>
    method === "POST"
      ? response.writeHead(503).end("closed")
      : response.setHeader("content-type", "text/html").end(html),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close());
  const origin = `https://staging.example:${server.address().port}`;
  await world.visit(origin, { ignoreHTTPSErrors: true });
  await world.statusWhere(({ pendingOrigins }) => pendingOrigins[0]?.origin === origin);
  assert.match(await agent.error("snapshot"), /Approval is pending/);

  await decide(world, origin, "allow");
  await world.tabAt(origin);
  assert.match((await agent.call("snapshot")).text, /button "Order"/);
  assert.match((await agent.call("click", { selector: "text=Order" })).notes, /POST \/api\/orders 503/);
  assert.equal((await agent.call("screenshot")).images.length, 1);

  await decide(world, origin, "notNow");
  await world.statusWhere(({ postponedOrigins }) => postponedOrigins[0]?.origin === origin);
  assert.match(await agent.error("get_network_requests"), /^No tab is connected/);
});
