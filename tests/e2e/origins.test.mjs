import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";
import { dial, identity, statusOf, wirePage } from "../harness/wire.mjs";

const beacon = (world, headers) => {
  const body = JSON.stringify({ identity: identity("b", "http://localhost:1/"), batches: [] });
  return statusOf(world.port, "/tabwire/beacon", { method: "POST", headers, body });
};

test("local origins connect at once, and no others do", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  for (const origin of ["http://[::1]:1", "http://app.test:1"]) await wirePage(world, { origin });
  for (const origin of ["null", null, "file://", "chrome-extension://abc"]) {
    await assert.rejects(dial(world, { origin }), /403/);
    assert.equal(await beacon(world, origin ? { origin } : {}), 403);
  }

  const foreign = ["http://localhost.evil.example", "http://eviltest"];
  const waiting = [];
  for (const origin of foreign) {
    waiting.push(await dial(world, { origin }));
    waiting.at(-1).send({ type: "hello", url: "http://localhost/" });
    assert.equal(await beacon(world, { origin }), 403);
  }
  const status = await world.statusWhere(({ pendingOrigins }) => pendingOrigins.length === 2);
  assert.deepEqual(
    status.tabs.map((tab) => tab.origin),
    ["http://[::1]:1", "http://app.test:1"],
  );
  assert.deepEqual(
    waiting.flatMap((page) => page.received),
    [],
  );
  assert.equal(await beacon(world, { origin: "http://localhost:1" }), 204);
});

test("every route refuses a foreign Host", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  const demoPort = new URL(await world.request({ method: "demo" })).port;
  for (const port of [world.port, demoPort]) {
    assert.equal(await statusOf(port, "/tabwire.js"), 200);
    for (const host of ["rebound.example", `localhost.evil.example:${port}`, "evil.example@localhost"]) {
      for (const path of ["/", "/tabwire.js", "/tabwire/ping"])
        assert.equal(await statusOf(port, path, { headers: { host } }), 403);
      await assert.rejects(dial(world, { port, headers: { host } }), /403/);
      assert.equal(await beacon(world, { host, origin: "http://localhost:1" }), 403);
    }
  }
  // The demo's tabs go to every session, so only its own page may come in that way.
  await assert.rejects(dial(world, { port: demoPort }), /403/);
});

test("an unknown origin waits for the user, connects with no reload, and can be sent away", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const origin = `http://staging.example:${(await world.site({ "/": "<p>Staging" })).port}`;
  const page = await world.visit(origin);
  await page.evaluate(() => Object.assign(window, { neverReloaded: true }));
  const pending = await world.statusWhere(({ pendingOrigins }) => pendingOrigins.length > 0);
  assert.deepEqual(pending.pendingOrigins, [{ origin, sessions: [agent.name] }]);
  assert.ok((await agent.call("connection_status")).notes.includes(`Approval is pending for ${origin}`));
  assert.match((await world.cli(["origins", "list"])).stdout, /pending +http:\/\/staging/);

  assert.equal((await world.cli(["origins", "allow", `${origin.toUpperCase()}/path`])).stdout, `Allowed: ${origin}\n`);
  await world.tabAt(origin);
  await world.cli(["stop"]);
  assert.equal((await agent.json("get_page_info")).url, `${origin}/`);
  assert.equal(await page.evaluate(() => window.neverReloaded), true);
  assert.equal(statSync(world.home).mode & 0o777, 0o700);
  assert.equal(statSync(join(world.home, "settings.json")).mode & 0o777, 0o600);

  await world.cli(["origins", "deny", origin]);
  assert.match(await agent.error("get_page_info"), /^No tab is connected/);
  await page.waitForResponse((response) => response.url().endsWith("/tabwire/ping") && response.status() === 202);
  await assert.rejects(dial(world, { origin }), /403/);
  assert.deepEqual((await world.status()).pendingOrigins, []);

  await world.cli(["origins", "forget", origin]);
  await world.statusWhere(({ pendingOrigins }) => pendingOrigins.length > 0);
  await world.cli(["origins", "allow", "--once", origin]);
  await world.tabAt(origin);
  await world.cli(["stop"]);
  await world.cli(["origins", "list"]);
  await world.statusWhere(({ pendingOrigins, tabs }) => pendingOrigins.length > 0 && tabs.length === 0);
});

test("a page that waits for approval sends its hello and nothing else", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  const origin = `http://staging.example:${(await world.site({ "/": '<input type="password">' })).port}`;
  const page = await (await world.browser()).newPage();
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload).type)));
  await page.goto(origin);
  await world.statusWhere(({ pendingOrigins }) => pendingOrigins.length > 0);
  await page.fill("input", "horse-771");
  await page.press("input", "Enter");
  assert.deepEqual(sent, ["hello"]);
  await world.cli(["origins", "allow", origin]);
  await eventually(() => sent.includes("secrets"));
});

test("prompts are bounded", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  const ask = async (number) => {
    const page = await dial(world, { origin: `http://spam-${number}.example` });
    page.send({ type: "hello", url: "" });
    return page;
  };
  for (let number = 0; number < 16; number++) await ask(number);
  await world.statusWhere(({ pendingOrigins }) => pendingOrigins.length === 16);
  await (await ask(16)).closed;
  assert.equal((await world.status()).pendingOrigins.length, 16);
});

test("a damaged settings file is named and kept, and loopback pages still work", async (t) => {
  const world = await useWorld(t);
  const [path, damaged] = [join(world.home, "settings.json"), '{"version": 1, "allowedOrigins": ["https://a.exa'];
  mkdirSync(world.home);
  writeFileSync(path, damaged);
  const agent = await world.agent();
  await wirePage(world);
  assert.ok((await agent.call("connection_status")).notes.includes(`${path} cannot be read`));
  const refused = await world.cli(["origins", "allow", "https://b.example"]);
  assert.ok(refused.code === 1 && refused.stderr.includes(path));
  assert.equal(readFileSync(path, "utf8"), damaged);

  writeFileSync(path, `${damaged}mple"]}`);
  await world.cli(["origins", "allow", "https://b.example"]);
  assert.match(
    (await world.cli(["origins", "list"])).stdout,
    /allowed +https:\/\/a\.example\nallowed +https:\/\/b\.example/,
  );
});
