import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../harness/index.mjs";
import { appBinary, useDesktop } from "./support/desktop.mjs";

const [GREY, GREEN, AMBER] = ["#66707c", "#0b9484", "#fbb024"];

const desktop = await useDesktop();
const program = join(desktop.folder, "my $apps/tabwire-app");
mkdirSync(join(program, ".."));
copyFileSync(appBinary, program);
const app = desktop.startApp(["--hidden"], { program });
const { tray } = app;

test("the menu and the icon follow sessions and tabs", async (t) => {
  await tray.row("No tab connected");
  assert.deepEqual(await tray.labels(), ["No tab connected", "Open Tabwire", "Start at login", "Quit"]);
  assert.equal(await tray.colour(), GREY);

  const title = `R&D my_app <b>x</b>\u2028Quit\u202e${"z".repeat(500)}`;
  const page = await desktop.page(`<script>document.title = ${JSON.stringify(title)}</script>`, { t });
  const shown = `R&D my_app <b>x</b>\\u2028Quit\\u202e${"z".repeat(22)}… · ${new URL(page.url()).origin}`;
  await tray.row("1 tab connected", "Tabs with no session", shown);
  assert.equal(await tray.colour(), GREEN);

  const agent = await desktop.agent({ cwd: desktop.project("shop") });
  await tray.row(`${agent.name} · shop · port ${agent.port}`, shown);
  assert.equal(await desktop.windowCount(), 0);
});

test("origins are allowed and denied from the menu", async (t) => {
  const { port } = await desktop.site({ "/": "" });
  const [welcome, unwelcome] = ["welcome", "unwelcome"].map((name) => `http://${name}.example:${port}`);
  for (const origin of [welcome, unwelcome]) {
    const page = await desktop.visit(origin);
    t.after(() => page.close());
    await tray.row("A site asks to connect", origin);
  }
  assert.equal(await tray.colour(), AMBER);

  await tray.click(unwelcome, "Deny");
  await eventually(async () => !(await tray.labels()).includes(unwelcome));
  await tray.click(welcome, "Always allow");
  await desktop.tabAt(welcome);
  const standings = (await desktop.status()).origins.map(({ origin, standing }) => [origin, standing]);
  assert.deepEqual(Object.fromEntries(standings), { [welcome]: "allowed", [unwelcome]: "denied" });
  await desktop.closeWindow();
});

test("the icon and Open Tabwire bring back a closed window", async () => {
  for (const open of [tray.clickIcon, () => tray.click("Open Tabwire")]) {
    await open();
    const id = await desktop.shownWindow();
    await eventually(async () => (await desktop.focusedWindow()) === id);
    await desktop.closeWindow();
  }
});

test("start at login writes an entry that starts the app hidden, and removes it again", async (t) => {
  const entry = join(desktop.userHome, ".config/autostart/Tabwire.desktop");
  await tray.click("Start at login");
  await eventually(() => readFileSync(entry, "utf8").includes('Exec="'));
  await eventually(async () => (await tray.row("Start at login")).checked);

  const nextLogin = await useDesktop(t);
  nextLogin.spawn("gio", ["launch", entry], { stdio: "ignore" });
  const { pid } = await nextLogin.status();
  assert.equal(readFileSync(`/proc/${pid}/cmdline`, "utf8"), `${program}\0--hidden\0`);

  await tray.click("Start at login");
  await eventually(() => !existsSync(entry));
  await eventually(async () => !(await tray.row("Start at login")).checked);
});

test("Quit asks nothing when nothing would stop", async () => {
  await tray.click("Quit");
  assert.deepEqual(await app.exited, [0, null]);
});
