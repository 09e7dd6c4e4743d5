import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connectAgent } from "../harness/agent.mjs";
import { binary, eventually } from "../harness/index.mjs";
import { useDesktop } from "./support/desktop.mjs";
import { KEYS } from "./support/window.mjs";

const desktop = await useDesktop();
for (const folder of [".cursor", ".gemini"]) mkdirSync(join(desktop.userHome, folder));
const openedUrl = desktop.recordBrowser();
const window = await desktop.driveApp();
const stepsDone = () =>
  window.evaluate(() => [...document.querySelectorAll(".steps > li")].map(({ className }) => className === "done"));

test("a newcomer goes from the first view to an agent that sees a tab", async (t) => {
  assert.equal(await window.text("h1"), "Get started");
  assert.deepEqual(await stepsDone(), [false, false, false]);

  await window.click("Add Tabwire to Cursor");
  await window.shows("Added");
  const servers = () => JSON.parse(readFileSync(join(desktop.userHome, ".cursor/mcp.json"), "utf8")).mcpServers;
  const { command, args } = servers().tabwire;
  assert.equal(command, realpathSync(binary));

  await window.click("Open the demo");
  const page = await desktop.open(await openedUrl());
  const agent = await connectAgent({ command, args, cwd: desktop.project(), env: desktop.env });
  t.after(agent.close);
  assert.equal((await agent.json("get_page_info")).url, page.url());
  await eventually(async () => assert.deepEqual(await stepsDone(), [true, true, true]));

  await window.click("Remove Tabwire from Cursor");
  await window.lacks("Added");
  assert.equal(servers()?.tabwire, undefined);
});

test("a config that cannot be read is left alone, with the reason", async () => {
  const path = join(desktop.userHome, ".gemini/settings.json");
  writeFileSync(path, "{ oops");
  await window.click("Add Tabwire to Gemini CLI");
  await window.shows(path, ".toast");
  assert.equal(readFileSync(path, "utf8"), "{ oops");
  await window.click("Dismiss");
});

test("start at login is offered, and can be turned on and off", async () => {
  const entry = join(desktop.userHome, ".config/autostart/Tabwire.desktop");
  for (const wanted of [true, false]) {
    await window.click("Start at login");
    await eventually(() =>
      window.evaluate((on) => document.querySelector("[role=switch]").ariaChecked === on, `${wanted}`),
    );
    assert.equal(existsSync(entry), wanted);
  }
});

test("the script tag can be copied", async () => {
  await window.click("Copy the script tag");
  await window.shows("Copied");
  await window.click("Settings");
  await window.click("Host suffixes");
  for (const key of "av") await window.press(KEYS.control, key);
  assert.equal(
    await window.evaluate(() => document.activeElement.value),
    desktop.scriptTag().replace(">", " crossorigin>"),
  );
});
