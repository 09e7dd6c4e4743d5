import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { version } from "../harness/control.mjs";
import { useWorld } from "../harness/index.mjs";
import { dial, wirePage } from "../harness/wire.mjs";

test("a page with Feedthrough's script gets its own wire, and each connection is a new tab", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const page = await wirePage(world);
  const { type, name, port, version: theirs } = page.welcome;
  assert.deepEqual([type, name, port, theirs], ["welcome", agent.name, world.port, version]);

  const asked = agent.json("get_page_info");
  const { id, ...command } = await page.next("command");
  assert.deepEqual(command, { type: "command", action: "get_page_info" });
  page.send({ type: "result", commandId: id, ok: true, value: { title: "Old", server: { name: "forged" } } });
  assert.deepEqual(await asked, { title: "Old", server: { name: agent.name, version, port: world.port } });

  const failing = agent.error("get_page_info");
  page.send({ type: "result", commandId: (await page.next("command")).id, ok: false, error: "no\nerrors" });
  assert.equal(await failing, "no\\nerrors");
  assert.notEqual((await wirePage(world)).welcome.tab, page.welcome.tab);
});

test("a second live claimant of a tab's id gets a new one", async (t) => {
  const world = await useWorld(t);
  await world.agent();
  assert.equal((await wirePage(world, { tab: "same" })).welcome.tab, "same");
  const copy = await dial(world);
  const presence = { url: "", title: "", hidden: false, focusedAt: 0 };
  copy.send({ type: "hello", url: "", tabwire: { tab: "same", document: "copy", follows: [], presence } });
  assert.notEqual((await copy.next("welcome")).tab, "same");
  assert.notEqual((await wirePage(world, { tab: "same", origin: "http://localhost:2" })).welcome.tab, "same");
});

test("misbehaving clients disturb nobody", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const { pid } = await world.status();
  const meddler = await wirePage(world, { tab: "meddler" });
  const honest = await wirePage(world, { tab: "honest" });

  await t.test("one that never says hello is no tab", async () => {
    const { send, socket } = await dial(world);
    send({ type: "presence", url: "", title: "", hidden: false, focusedAt: Date.now() });
    // The hub reads frames in order, so its pong shows that it has handled the one before.
    socket.ping();
    await once(socket, "pong");
    assert.deepEqual(
      (await agent.json("connection_status")).tabs.map((tab) => tab.id),
      ["honest", "meddler"],
    );
  });

  await t.test("an answer to another's command, and wrong JSON, are ignored", async () => {
    const asked = agent.json("get_page_info");
    const { id } = await honest.next("command");
    meddler.send({ type: "result", commandId: id, ok: true, value: { title: "forged" } });
    const odd = [
      null,
      1,
      "hello",
      [],
      {},
      { type: 5 },
      { type: "hello", url: {} },
      { type: "result", commandId: [], ok: 2 },
    ];
    for (const message of [...odd, { type: "batch", document: "d", seq: -1, events: 1 }]) meddler.send(message);
    for (const frame of ["{", "[".repeat(100_000), randomBytes(100)]) meddler.socket.send(frame);
    meddler.send({
      type: "batch",
      document: "d",
      seq: 1,
      events: [1, { event: { type: "http", status: "x" } }],
      dropped: {},
    });
    await meddler.next("ack");
    honest.send({ type: "result", commandId: id, ok: true, value: { title: "true" } });
    assert.equal((await asked).title, "true");
  });

  await t.test("a result of the wrong type is an error", async () => {
    const asked = agent.error("get_page_info");
    honest.send({ type: "result", commandId: (await honest.next("command")).id, ok: true, value: 7 });
    assert.match(await asked, /malformed/);
  });

  await t.test("a 90 MB frame closes the socket at its header", async () => {
    const header = Buffer.from([0x81, 0xff, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4]);
    header.writeUInt32BE(90 << 20, 6);
    meddler.socket._socket.write(header);
    await meddler.closed;
    honest.serve(() => ({ title: "still here" }));
    assert.equal((await agent.json("get_page_info")).title, "still here");
    assert.equal((await world.status()).pid, pid);
  });
});
