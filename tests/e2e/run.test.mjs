import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { binary, eventually, isRunning, lineMatching, repository, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const SERVER = join(repository, "tests/apps/processes/server.mjs");
const PROXY_LINE = /tabwire: open (\S+) to connect/;
const shell = (script, options) => world.cli(["run", "--", "sh", "-c", script], options);

test("input, each stream's bytes and the exit code pass unchanged", async () => {
  const result = await shell(`cat; printf '\\033[1mno end'; echo "$FLAVOUR" >&2; exit 7`, {
    input: "typed\n",
    env: { FLAVOUR: "mint" },
  });
  assert.deepEqual(result, { code: 7, stdout: "typed\n\x1b[1mno end", stderr: "mint\n" });
  assert.equal((await shell("kill -TERM $$")).code, 143);
  assert.equal((await world.cli(["run", "echo", "--help", "a  b"])).stdout, "--help a  b\n");
  assert.equal((await shell("seq 100000")).stdout.split("\n").length, 100_001);
  const missing = await world.cli(["run", "--", "no-such-program"]);
  assert.deepEqual([missing.code, /no-such-program was not found/.test(missing.stderr)], [127, true]);
  assert.equal((await world.cli(["run", "--", SERVER])).code, 126);
});

test("it ends with its command, whatever still holds the output, and when its reader goes", async () => {
  const { code, stdout } = await shell("sleep 600 & echo $!; exit 2");
  const daemon = Number(stdout);
  assert.deepEqual([code, isRunning(daemon)], [2, true]);
  process.kill(daemon);
  const pipeline = world.spawn("sh", ["-c", `"${binary}" run -- yes | head -1`]);
  assert.deepEqual(await pipeline.exited, [0, null]);
});

test("a shell's 2>&1 and nohup mean what they mean without it", async () => {
  const script = "kill -HUP $PPID $$; for n in $(seq 100); do echo out; echo err >&2; done";
  const merged = world.spawn("sh", ["-c", `nohup "${binary}" run -- sh -c '${script}' 2>&1`]);
  assert.equal((await merged.stdout.toArray()).join(""), "out\nerr\n".repeat(100));
});

test("a command runs even where no hub can", async () => {
  const { code, stdout, stderr } = await shell("echo fine", { env: { TABWIRE_HOME: join(SERVER, "home") } });
  assert.deepEqual([code, stdout], [0, "fine\n"]);
  assert.match(stderr, /cannot use .*set TABWIRE_HOME/);
});

test("signals reach the command, which decides", async () => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    const script = `process.on("${signal}", () => process.exit(42)); console.log("ready"); process.stdin.resume()`;
    const run = world.spawn(binary, ["run", "--", "node", "-e", script]);
    await lineMatching(run.stdout, /ready/);
    run.kill(signal);
    assert.deepEqual(await run.exited, [42, null], signal);
  }
});

test("a server gets a proxy, shows in its project, survives the hub and can be stopped", async () => {
  const cwd = world.project("shop");
  const agent = await world.agent({ cwd });
  const run = world.spawn(binary, ["run", "--", "node", SERVER], { cwd });
  const [, proxyUrl] = await lineMatching(run.stderr, PROXY_LINE);
  await world.open(proxyUrl);
  assert.equal((await agent.json("get_page_info")).title, "Shop");
  const { pid, url, inTerminal } = (await world.status()).processes.find((process) => process.project === cwd);
  assert.ok(inTerminal);
  assert.match(await agent.error("proc", { action: "restart" }), /in the user's terminal/);

  const returned = lineMatching(run.stderr, PROXY_LINE);
  await world.killHub();
  await fetch(`${url}/fail`);
  await eventually(async () =>
    assert.match((await agent.call("get_timeline", { types: ["process"] })).text, /order is undefined/),
  );
  assert.equal((await returned)[1], proxyUrl);
  await world.tabAt(proxyUrl);

  await agent.call("proc", { action: "stop", id: "terminal" });
  assert.deepEqual(await run.exited, [143, null]);
  assert.deepEqual([isRunning(pid), (await world.status()).proxies], [false, []]);
});

test("in a terminal the command has one too: keys, size, Ctrl-Z and Ctrl-C", async () => {
  const program = `
    const say = (what) => console.log(what, process.stdout.columns, process.stdin.isTTY, "pid", process.pid);
    process.stdout.on("resize", () => say("resized"));
    process.stdin.on("data", (line) => say("got " + String(line).trim()));
    process.on("SIGINT", () => process.exit(9));
    say("started");`;
  const bash = "import pty; pty.spawn(['bash', '--norc', '--noediting', '-i'])";
  const terminal = world.spawn("python3", ["-c", bash], { env: { PROGRAM: program, HISTFILE: "" } });
  const type = (keys, expected) => {
    const shown = lineMatching(terminal.stdout, expected);
    terminal.stdin.write(keys);
    return shown;
  };
  const [, device] = await type("PS1=prompt:; stty cols 91 rows 30; before=$(stty -g); tty\n", /(\/dev\/\S+)\s/);
  await type(`"${binary}" run -- node -e "$PROGRAM"\n`, /started 91 true/);
  await type("hello\r", /got hello/);
  const resized = lineMatching(terminal.stdout, /resized 120/);
  await once(world.spawn("sh", ["-c", `stty cols 120 < ${device}`]), "exit");
  await resized;
  await type("\x1a", /Stopped.*prompt:/s);
  await type("fg\n", /node -e/);
  await type("again\r", /got again/);
  await type("\x03", /prompt:/);
  await type(`echo "code $?" $(test "$before" = "$(stty -g)" && echo restored)\n`, /code 9 restored/);
});
