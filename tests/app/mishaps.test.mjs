// The window when the user slips, or something beneath it breaks.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../harness/index.mjs";
import { dial, wirePage } from "../harness/wire.mjs";
import { useDesktop } from "./support/desktop.mjs";

const desktop = await useDesktop();
const settingsFile = join(desktop.home, "settings.json");
const MENDED = `{ "hostSuffixes": [".test", ".lan"] }`;
mkdirSync(desktop.home);
writeFileSync(settingsFile, MENDED.slice(0, -1));
const window = await desktop.driveApp();

test("Get started offers `tabwire run` before the script tag", async () => {
  assert.match(await window.text(".steps"), /tabwire run -- npm run dev.*<script src/s);
});

test("a mended settings file is read, and Save loses nothing", async () => {
  await window.click("Settings");
  await window.shows("cannot be read");
  writeFileSync(settingsFile, MENDED);
  await window.click("Save");
  await window.lacks("cannot be read");
  assert.equal(await window.evaluate((input) => input.value, await window.control("Host suffixes")), ".test, .lan");
  assert.equal(readFileSync(settingsFile, "utf8"), MENDED);
});

test("a double click acts once", async () => {
  const origins = ["http://a.example", "http://b.example"];
  for (const origin of origins) await desktop.request({ method: "decideOrigin", origin, decision: "deny" });
  await window.click("Origins");
  await window.doubleClick(`Forget ${origins[0]}`);
  await window.lacks(origins[0]);

  const page = await wirePage(desktop, { tab: "double" });
  await window.click("Sessions");
  await window.doubleClick("Pause access to Untitled");
  await window.shows("Paused");
  // The window's requests are answered in order, so a second one would have arrived by now.
  await window.click("Settings");
  await window.click("Show the panel in pages");
  const status = await desktop.statusWhere(({ settings }) => !settings.showPanel);
  assert.deepEqual([status.origins.map(({ origin }) => origin), status.tabs[0].paused], [[origins[1]], true]);
  page.socket.close();
});

test("a prompt can be put off, stays away after Revoke, and goes with its page", async () => {
  const origin = "http://staging.example";
  const ask = async () => {
    const page = await dial(desktop, { origin });
    page.send({ type: "hello", url: origin });
    return page;
  };
  const first = await ask();
  await window.click("Origins");
  await window.click("Not now");
  await window.lacks("asks to connect");
  await window.click(`Review ${origin}`);
  await window.click("Always allow");
  await window.click(`Revoke ${origin}`);
  await first.closed;
  const again = await ask();
  await window.control(`Review ${origin}`);
  assert.equal(await window.text(".prompt"), "");
  again.socket.close();
  await window.lacks(origin);

  const other = await dial(desktop, { origin: "http://other.example" });
  other.send({ type: "hello", url: "http://other.example" });
  await window.shows("http://other.example asks to connect");
  other.socket.close();
  await window.lacks("asks to connect");
});

test("a crash shows its exit code and last lines, and a slow stop says so", async () => {
  const cwd = desktop.project("shop", {
    "tabwire.kdl": `script "crash" "node crash.cjs"\nscript "stubborn" "node stubborn.cjs"`,
    "crash.cjs": `console.error("Cannot find the database"); process.exit(3);`,
    "stubborn.cjs": `process.on("SIGTERM", () => {});
      const server = require("node:http").createServer((_, response) => response.end());
      server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`,
  });
  const agent = await desktop.agent({ cwd });
  for (const script of ["crash", "stubborn"]) await agent.attempt("proc", { action: "start", script });
  await window.click("Sessions");
  await window.shows("Crashed with exit code 3");
  assert.equal(await window.text(".last-lines"), "Cannot find the database");
  assert.deepEqual(await window.violations(), []);
  await window.click("Stop node stubborn.cjs");
  await window.shows("Stopping…");
  await eventually(async () => (await desktop.status()).processes.every(({ running }) => !running));
});
