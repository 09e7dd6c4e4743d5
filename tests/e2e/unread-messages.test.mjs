// A message counts as read only once it has been written out to its reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { binary, lineMatching, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const cwd = world.project();
const agent = await world.agent({ cwd });
const page = await wirePage(world, { tab: "sender" });
page.send({ type: "panel", request: { kind: "watch" } });

async function send(text) {
  const message = { id: text, url: page.url, text, elements: [], pictures: [] };
  page.send({ type: "panel", request: { kind: "send", message } });
  while (!JSON.stringify(await page.next("panel")).includes(`"${text}"`));
}

async function assertReadOnce(text) {
  assert.ok((await agent.call("get_user_messages", { wait: 10_000 })).text.includes(`"${text}"`));
  assert.match((await agent.call("get_user_messages")).text, /^No messages/);
}

for (const args of [
  ["inbox", "--wait"],
  ["call", "get_user_messages", '{"wait":30000}'],
]) {
  test(`tabwire ${args[0]} leaves a message unread when its reader has gone`, async () => {
    const command = world.spawn(binary, [...args, "--session", agent.name], { cwd });
    command.stdout.destroy();
    await send(`for-${args[0]}`);
    const exit = await command.exited;
    await assertReadOnce(`for-${args[0]}`);
    assert.deepEqual(exit, [1, null]);
  });
}

test("so does a launcher whose client no longer reads", async () => {
  await agent.close();
  const launcher = world.spawn(binary, ["mcp"], { cwd });
  const write = (message) => launcher.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "gone", version: "1" };
  write({ id: 0, method: "initialize", params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo } });
  await lineMatching(launcher.stdout, /protocolVersion/);
  launcher.stdout.destroy();
  await send("for-launcher");
  write({ id: 1, method: "tools/call", params: { name: "get_user_messages" } });
  await world.statusWhere(({ sessions }) =>
    sessions.some(({ client, calls }) => client === "gone" && calls.length > 0),
  );
  launcher.stdin.end();
  await launcher.exited;

  const next = await world.agent({ cwd });
  assert.match((await next.call("get_user_messages", { wait: 10_000 })).text, /"for-launcher"/);
});
