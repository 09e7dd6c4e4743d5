import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { socketPath, version } from "../harness/control.mjs";
import { binary, ERAS, eventually, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const clientInfo = { name: "raw", version: "1" };
const request = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const initialize = request(0, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo });

async function rawLauncher(world) {
  const launcher = world.spawn(binary, ["mcp"]);
  const lines = createInterface(launcher.stdout)[Symbol.asyncIterator]();
  const exchange = async (line) => {
    launcher.stdin.write(line);
    return JSON.parse((await lines.next()).value);
  };
  assert.equal((await exchange(initialize)).result.protocolVersion, "2024-11-05");
  return Object.assign(launcher, { exchange });
}

test("a launcher ends with its client, and the hub that it started carries on", async (t) => {
  const world = await useWorld(t);
  const killed = await rawLauncher(world);
  const { pid } = await world.status();
  const [closed, agent] = [await rawLauncher(world), await world.agent()];
  const page = await wirePage(world, { port: world.port + 1 });

  process.kill(-killed.pid, "SIGKILL");
  // A call that is still waiting for its page must not hold the launcher up.
  closed.stdin.write(request(1, "tools/call", { name: "get_page_info" }));
  await page.next("command");
  closed.stdin.end();
  assert.deepEqual(await closed.exited, [0, null]);
  const status = await world.statusWhere(({ sessions }) => sessions.length === 1);
  assert.deepEqual([status.pid, status.sessions[0].name], [pid, agent.name]);
  assert.equal((await agent.json("connection_status")).server.name, agent.name);
  const logs = join(world.home, "logs");
  assert.ok(readFileSync(join(logs, readdirSync(logs)[0]), "utf8").includes(`session ${agent.name} is on port`));
});

for (const era of ERAS) {
  test(`a call in flight when the hub dies fails with the cause, once (${era})`, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent({ era });
    const page = await wirePage(world, { tab: "slow" });
    const failure = agent.error("get_page_info");
    await page.next("command");
    await world.killHub();
    assert.match(await failure, /hub stopped during this call/);

    await agent.call("get_instructions");
    const returned = await wirePage(world, { tab: "slow" });
    assert.deepEqual((await agent.json("connection_status")).server, { name: agent.name, version, port: agent.port });
    assert.deepEqual(returned.received, []);
  });
}

test("a call that a dying hub never read goes to the next", { skip: process.platform !== "linux" }, async (t) => {
  const world = await useWorld(t);
  const launcher = await rawLauncher(world);
  const { pid } = await world.status();
  process.kill(pid, "SIGSTOP");
  await eventually(() =>
    readdirSync(`/proc/${pid}/task`).every((id) => /\) T /.test(readFileSync(`/proc/${id}/stat`, "utf8"))),
  );
  // The launcher answers the second line itself, so by then it has passed the first one on.
  await launcher.exchange(`${request(1, "tools/call", { name: "get_instructions" })}not JSON\n`);
  process.kill(pid, "SIGKILL");
  assert.match((await launcher.exchange("")).result.content[0].text, /^# Tabwire/);
});

test("lines that are not MCP get an error each, and the session goes on", async (t) => {
  const world = await useWorld(t);
  const { exchange } = await rawLauncher(world);
  assert.match((await exchange("hello\n")).error.message, /not JSON/);
  assert.equal((await exchange("[1]\n")).error.code, -32600);
  const deep = await exchange(`{"jsonrpc":"2.0","id":1,"method":"ping","params":${"[".repeat(5000)}}\n`);
  assert.deepEqual([deep.id, deep.error.code], [1, -32700]);
  const huge = await exchange(`${JSON.stringify({ method: "ping", params: { text: "x".repeat(17 << 20) }, id: 2 })}\n`);
  assert.deepEqual([huge.id, huge.error.message], [2, "The message is over the limit of 16 MB. Send less."]);
  for (const params of [7, {}, { name: 5 }, { name: "get_page_info", arguments: [] }, { _meta: 1 }]) {
    const wrong = await exchange(request(3, "tools/call", params));
    assert.ok(wrong.id === 3 && wrong.error, JSON.stringify(wrong));
  }
  assert.match((await exchange(request(4, "tools/call", { name: "clik" }))).error.message, /no tool "clik"/);
  const surrogate = await exchange(request(5, "tools/call", { name: "get_page_info", arguments: { tab: "\ud83d" } }));
  assert.match(surrogate.result.content[0].text, /no tab "\ufffd"/);
  assert.deepEqual((await exchange(`\ufeff${request(6, "ping").trim()}\r\n`)).result, {});
});

test("the tool list is small, and its schemas keep to what every client takes", async (t) => {
  const agent = await (await useWorld(t)).agent();
  const { tools } = await agent.client.listTools();
  const check = (schema, place) => {
    const allowed = ["type", "description", "properties", "required", "items", "enum", "additionalProperties"];
    for (const keyword of Object.keys(schema)) assert.ok(allowed.includes(keyword), `${place} has ${keyword}`);
    assert.ok(["object", "array", "string", "integer", "number", "boolean"].includes(schema.type), place);
    assert.equal(schema.type === "array", "items" in schema, place);
    assert.ok(
      !schema.enum || (schema.type === "string" && schema.enum.every((name) => typeof name === "string")),
      place,
    );
    const { items, additionalProperties } = schema;
    for (const [name, inner] of Object.entries({ ...schema.properties, items, additionalProperties })) {
      if (inner !== undefined) check(inner, `${place}.${name}`);
    }
  };
  for (const tool of tools) {
    assert.match(tool.name, /^[a-z_]{1,40}$/);
    assert.ok(tool.inputSchema.type === "object" && !tool.outputSchema);
    check(tool.inputSchema, tool.name);
    if (/^(get_(?!user|timeline)|query|inspect|snapshot)/.test(tool.name))
      assert.ok(tool.annotations.readOnlyHint, tool.name);
    if (/^(click|fill|press|act|evaluate|set_|proc|navigate)/.test(tool.name))
      assert.ok(!tool.annotations.readOnlyHint);
  }
  const listed = JSON.stringify(
    tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
  );
  const tokens = getEncoding("o200k_base").encode(listed).length;
  assert.ok(tools.length <= 30 && tokens <= 4000, `${tools.length} tools in ${tokens} tokens`);

  await agent.call("connection_status", { wait_for_previous: true });
  assert.match(await agent.error("get_page_info", { tab: 5 }), /^Bad arguments for get_page_info: tab: .*a string/);
});

test("an unusable variable, home or command gets one line that names it", async (t) => {
  const world = await useWorld(t);
  const file = join(world.folder, "file");
  writeFileSync(file, "");
  for (const [args, env, cause] of [
    [["status"], {}, /no hub is running; start/],
    [["mcp"], { TABWIRE_PORT: "eighty" }, /TABWIRE_PORT is "eighty", which is not a port/],
    [["serve"], { TABWIRE_PORT: "", FEEDTHROUGH_PORT: "70000" }, /FEEDTHROUGH_PORT is "70000"/],
    [["mcp"], { TABWIRE_ALLOWED_HOST_SUFFIXES: "*" }, /TABWIRE_ALLOWED_HOST_SUFFIXES: "\*" is not a host suffix/],
    [["mcp"], { TABWIRE_HOME: join(file, "home") }, /cannot use .*set TABWIRE_HOME/],
    [["call", "get_page_info"], { TABWIRE_HOME: join(world.folder, "long".repeat(30)) }, /TABWIRE_HOME to a shorter/],
    [["call", "get_page_info", "{tab}"], {}, /must be one JSON object/],
    [["call", "get_page_info", "--session", "nobody"], {}, /no session "nobody"/],
    [["origins", "allow", "example.com"], {}, /"example.com" is not an origin/],
    [["serve"], {}, /a hub is already running/],
  ]) {
    const { code, stdout, stderr } = await world.cli(args, { env });
    assert.deepEqual([code, stdout, stderr.match(/^tabwire: /gm)?.length], [1, "", 1], stderr);
    assert.match(stderr, cause);
  }
});

test("a launcher and a hub of different versions say so", async (t) => {
  const world = await useWorld(t);
  mkdirSync(world.home);
  const oldHub = createServer((socket) => socket.once("data", () => socket.end('{"version":"0.0.1","pid":7}\n')));
  await once(oldHub.listen(socketPath(world.home)), "listening");
  const { stdout } = await world.cli(["mcp"], { input: initialize });
  await once(oldHub.close(), "close");
  assert.ok(JSON.parse(stdout).error.message.includes(`is version 0.0.1 and this program is ${version}`));

  await world.agent();
  const oldLauncher = connect(socketPath(world.home));
  oldLauncher.write('{"version":"0.0.1"}\n');
  const [answer] = await once(createInterface(oldLauncher), "line");
  oldLauncher.destroy();
  assert.ok(JSON.parse(answer).refusal.includes(`is version ${version} and this program is 0.0.1`));
});
