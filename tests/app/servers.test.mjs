import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, isRunning } from "../harness/index.mjs";
import { useDesktop } from "./support/desktop.mjs";
import { KEYS } from "./support/window.mjs";

const PROJECT = {
  "package.json": JSON.stringify({ scripts: { dev: "node server.cjs" } }),
  "server.cjs": `const server = require("node:http").createServer((_, response) => response.end("up"));
    server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`,
};

async function startServer(desktop) {
  const agent = await desktop.agent({ cwd: desktop.project("shop", PROJECT) });
  const server = await agent.json("proc", { action: "start", script: "dev" });
  return { ...server, command: (await desktop.status()).processes.find(({ pid }) => pid === server.pid).command };
}

test("Stop ends a proxy and a process", async (t) => {
  const desktop = await useDesktop(t);
  const window = await desktop.driveApp();
  const { pid, url, command } = await startServer(desktop);
  const [proxy] = (await desktop.status()).proxies;
  await window.click("Sessions");
  await window.click(`Stop ${proxy.url}`);
  await window.lacks("proxy of");
  await assert.rejects(fetch(proxy.url));
  assert.equal(await (await fetch(url)).text(), "up");
  await window.click(`Stop ${command}`);
  await eventually(() => !isRunning(pid));
  await window.lacks(`pid ${pid}`);
});

test("Quit asks first when it would stop a process", async (t) => {
  const desktop = await useDesktop(t);
  const window = await desktop.driveApp();
  const app = (await desktop.status()).pid;
  const { pid, url, command } = await startServer(desktop);

  await desktop.trayOf(app).click("Quit");
  await window.shows(command, "dialog");
  assert.equal(await window.evaluate(() => document.activeElement.textContent), "Keep running");
  await window.press(KEYS.escape);
  await window.lacks("Quit Tabwire?");
  assert.equal(await (await fetch(url)).text(), "up");

  await window.click("Quit");
  // The window goes before the driver can report the click.
  await window.click("Stop and quit").catch(() => {});
  await eventually(() => !isRunning(app));
  assert.equal(isRunning(pid), false);
});

test("logging out ends the app's processes too", async (t) => {
  const desktop = await useDesktop(t);
  const app = desktop.startApp(["--hidden"]);
  await desktop.status();
  const { pid } = await startServer(desktop);
  app.kill("SIGTERM");
  assert.deepEqual(await app.exited, [0, null]);
  assert.equal(isRunning(pid), false);
});
