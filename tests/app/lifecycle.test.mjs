import assert from "node:assert/strict";
import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, isRunning } from "../harness/index.mjs";
import { useDesktop } from "./support/desktop.mjs";

test("started first, the app is the hub, and agents carry on when it quits", async (t) => {
  const desktop = await useDesktop(t);
  const app = desktop.startApp(["--hidden"]);
  await app.tray.row("No tab connected");
  const agent = await desktop.agent();
  assert.equal((await desktop.status()).pid, app.pid);

  await app.tray.click("Quit");
  assert.deepEqual(await app.exited, [0, null]);
  assert.equal((await agent.json("connection_status")).server.name, agent.name);
});

test("started second, the app attaches to the launcher's hub, and takes over when that one goes", async (t) => {
  const desktop = await useDesktop(t);
  const agent = await desktop.agent();
  const page = await desktop.page("");
  const { pid: headless } = await desktop.status();
  const row = `${agent.name} · project · port ${agent.port}`;

  const guest = desktop.startApp(["--hidden"]);
  await guest.tray.row(row);
  await guest.tray.click("Quit");
  await guest.exited;
  assert.equal((await desktop.status()).pid, headless, "quitting leaves another process's hub alone");

  const app = desktop.startApp(["--hidden"]);
  await app.tray.row(row);
  await desktop.killHub();
  assert.equal((await desktop.status()).pid, app.pid);
  await desktop.tabAt(page.url());
  assert.equal((await agent.json("get_page_info")).server.name, agent.name);
  await app.tray.row("1 tab connected", row);

  await agent.close();
  assert.equal((await desktop.cli(["stop"])).code, 0);
  assert.deepEqual(await app.exited, [0, null]);
});

for (const lacking of ["tray host", "D-Bus"]) {
  test(`with no ${lacking}, a second launch opens the first one's window`, async (t) => {
    const desktop = await useDesktop(t);
    if (lacking === "D-Bus") desktop.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${desktop.folder}/none`;
    const openedUrl = desktop.recordBrowser();
    const app = desktop.startApp();
    await desktop.closeWindow();

    assert.deepEqual(await desktop.startApp(["--demo"]).exited, [0, null]);
    assert.equal(await desktop.run("xdotool", "getwindowpid", await desktop.shownWindow()), String(app.pid));
    assert.match(await (await fetch(await openedUrl())).text(), /tabwire\.js/);
    assert.deepEqual(await desktop.startApp().exited, [0, null]);
    assert.equal(await desktop.windowCount(), 1);
  });
}

test("of five launches at once, one stays", async (t) => {
  const desktop = await useDesktop(t);
  const apps = Array.from({ length: 5 }, () => desktop.startApp(["--hidden"]));
  const { pid } = await desktop.status();
  for (const app of apps.filter((app) => app.pid !== pid)) assert.deepEqual(await app.exited, [0, null]);
  assert.ok(isRunning(pid));
});

test("the app says why it cannot start", async (t) => {
  const desktop = await useDesktop(t);
  for (const [args, env, words] of [
    [[], { DISPLAY: undefined }, /^tabwire-app: there is no display .*`tabwire serve`/m],
    [[], { DISPLAY: "nonsense" }, /^tabwire-app: there is no display /m],
    [["mcp"], {}, /^tabwire-app: "mcp" is not an option; .* belong to `tabwire`/],
  ]) {
    const app = desktop.startApp(args, { env });
    assert.deepEqual(await app.exited, [1, null]);
    await eventually(() => assert.match(app.errors, words));
  }
});

test("a hub that cannot start is explained in the window, until another one runs", async (t) => {
  const desktop = await useDesktop(t);
  const lock = join(desktop.home, "hub.lock");
  mkdirSync(lock, { recursive: true });
  const window = await desktop.driveApp();
  await window.shows(`cannot write ${lock}`);
  assert.deepEqual(await window.violations(), []);
  rmdirSync(lock);
  const agent = await desktop.agent();
  await window.click("Sessions");
  await window.shows(agent.name);
});
