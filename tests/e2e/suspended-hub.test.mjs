import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";
import { inTime } from "../harness/waiting.mjs";
import { wirePage } from "../harness/wire.mjs";

test("calls to a suspended hub fail, and the session goes on when it resumes", async (t) => {
  const world = await useWorld(t);
  const [agent, other] = [await world.agent(), await world.agent({ era: "2026" })];
  const { pid } = await world.status();
  const page = await wirePage(world, { tab: "waiting" });
  const callUnderWay = world.cli(["call", "get_page_info", "--session", agent.name]);
  await inTime(page.next("command"), "the command");

  process.kill(pid, "SIGSTOP");
  const calls = Promise.all([
    agent.error("get_instructions"),
    other.error("evaluate", { code: "1".repeat(4 << 20) }),
    callUnderWay.then(({ stderr }) => stderr),
    world.cli(["call", "get_instructions"]).then(({ stderr }) => stderr),
  ]);
  const errors = await inTime(calls, "the calls", 50_000).finally(() => process.kill(pid, "SIGCONT"));
  for (const error of errors) assert.match(error, /the hub .* does not answer.* resume or end/);
  assert.ok(errors[0].includes(`pid ${pid}`));

  assert.equal((await agent.json("connection_status")).server.name, agent.name);
  await other.call("get_instructions");
});

test("a long wait on a running hub is not cut short", async (t) => {
  const agent = await (await useWorld(t)).agent();
  assert.match((await agent.call("get_user_messages", { wait: 8000 })).text, /^No messages/);
});
