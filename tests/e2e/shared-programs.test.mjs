// Stopping a script spares the programs that it happened to start and that the user shares.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, eventually, freePorts, isRunning, useWorld } from "../harness/index.mjs";
import { agentWithScripts, pidAt, SERVER } from "../harness/scripts.mjs";

const world = await useWorld();

/** The pid that a script wrote to a file in its project. That process ends with the test. */
async function pidIn(t, agent, file) {
  const pid = await eventually(() => Number(readFileSync(join(agent.cwd, file), "utf8")) || false);
  t.after(() => isRunning(pid) && process.kill(pid, "SIGKILL"));
  return pid;
}

/** An agent whose dev script starts a tmux server on a socket in its project, and a way to use that as the user. */
async function agentWithTmux(t, window, rest, own = world) {
  const dev = `tmux -S tmux.sock -f /dev/null new-session -d '${window}'; ${rest}`;
  const agent = await agentWithScripts(own, t, { dev });
  const options = { cwd: agent.cwd, encoding: "utf8" };
  const tmux = (...args) => execFileSync("tmux", ["-S", "tmux.sock", ...args], options);
  const started = await agent.proc("start");
  const server = Number(tmux("display-message", "-p", "#{pid}"));
  t.after(() => isRunning(server) && process.kill(server));
  const openWindow = (command) => Number(tmux("new-window", "-d", "-P", "-F", "#{pane_pid}", command));
  return { agent, started, openWindow };
}

test("the user's tmux windows outlive the script, and the window with its server does not", async (t) => {
  const { agent, started, openWindow } = await agentWithTmux(t, SERVER, "read never");
  const app = await pidAt(started.url);
  const port = await freePorts();
  const window = openWindow("sleep 600");
  openWindow(`${SERVER} --port ${port}`);
  const usersServer = await eventually(() => pidAt(`http://127.0.0.1:${port}`));
  openWindow(`setsid sh -c 'echo $$ > job.pid; exec sleep 600' & sleep 1`);
  const detachedJob = await pidIn(t, agent, "job.pid");

  await agent.proc("stop");
  assert.deepEqual([window, usersServer, detachedJob, app].map(isRunning), [true, true, true, false]);
});

test("so they do when the next hub ends the script", async (t) => {
  const own = await useWorld(t);
  const { agent, started, openWindow } = await agentWithTmux(t, SERVER, "read never", own);
  const [app, window] = [await pidAt(started.url), openWindow("sleep 600")];
  await own.killHub();
  await eventually(async () => assert.deepEqual(await agent.proc("list"), []));
  assert.deepEqual([window, app].map(isRunning), [true, false]);
});

test("tabwire run in the user's window is a process of its own", async (t) => {
  const { agent, openWindow } = await agentWithTmux(t, "sleep 600", SERVER);
  openWindow(`"${binary}" run -- sleep 600`);
  await eventually(async () =>
    assert.deepEqual(
      (await agent.proc("list")).map(({ id }) => id),
      ["dev", "terminal"],
    ),
  );
  await agent.proc("stop", { id: "dev" });
});

test("agents, build daemons, editors and browsers are spared, and the server's detached children are not", async (t) => {
  const started = (name, command) => `${command} > /dev/null 2>&1 & echo $! > ${name}.pid`;
  const dev = [
    `eval "$(ssh-agent -a agent.sock)"; echo $SSH_AGENT_PID > agent.pid`,
    started("gradle", `setsid node -e "setInterval(() => {}, 1e6)" org.gradle.launcher.daemon.bootstrap.GradleDaemon`),
    started("editor", "setsid ./code 600"),
    started("browser", "./firefox 600"),
    `(${started("worker", "setsid sleep 600")})`,
    SERVER,
  ].join("\n");
  const agent = await agentWithScripts(world, t, { dev });
  for (const name of ["code", "firefox"]) copyFileSync("/bin/sleep", join(agent.cwd, name));
  await agent.proc("start");
  const pids = {};
  for (const name of ["agent", "gradle", "editor", "browser", "worker"])
    pids[name] = await pidIn(t, agent, `${name}.pid`);

  await agent.proc("stop");
  assert.deepEqual(
    Object.keys(pids).filter((name) => isRunning(pids[name])),
    ["agent", "gradle", "editor", "browser"],
  );
});
