// Installs the newest .deb that `npm run package` made, uses it with no checkout in reach, and removes it.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addDesktop } from "../app/support/desktop.mjs";
import { connectAgent } from "../harness/agent.mjs";
import { useWorld } from "../harness/index.mjs";
import { targetFolder } from "../harness/paths.mjs";

const dpkg = (...args) => execFileSync("dpkg", args, { encoding: "utf8" });

function newestPackage() {
  const folders = ["debug", "release"].map((profile) => join(targetFolder, profile, "bundle/deb")).filter(existsSync);
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const [newest] = files
    .filter((path) => path.endsWith(".deb"))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  assert.ok(newest, "There is no .deb; run `npm run package` first.");
  return newest;
}

/** Returns the root under which the files now are. Only root can install, so anyone else unpacks. */
function install(world, deb) {
  if (process.getuid() !== 0) {
    dpkg("--extract", deb, join(world.folder, "root"));
    return join(world.folder, "root");
  }
  const isInstalled = spawnSync("dpkg-query", ["--status", "tabwire"]).status === 0;
  assert.ok(!isInstalled, "Tabwire is installed here, and this test would remove it.");
  world.defer(() => dpkg("--purge", "tabwire"));
  dpkg("--install", deb);
  return "/";
}

test("the installed package sets up an agent, which finds a bug in the demo", async (t) => {
  const world = await useWorld(t);
  const root = install(world, newestPackage());
  const [app, launcher] = ["tabwire-app", "tabwire"].map((name) => join(root, "usr/bin", name));
  assert.match(readFileSync(join(root, "usr/share/applications/Tabwire.desktop"), "utf8"), /^Exec=tabwire-app$/m);

  const desktop = await addDesktop(world, { app });
  desktop.env.PATH = "/usr/bin:/bin";
  mkdirSync(join(desktop.userHome, ".cursor"));
  const openedUrl = desktop.recordBrowser();
  const window = await desktop.driveApp(["--demo"]);
  await window.click("Add Tabwire to Cursor");
  await window.shows("Added");
  const { command, args } = JSON.parse(readFileSync(join(desktop.userHome, ".cursor/mcp.json"))).mcpServers.tabwire;
  assert.equal(command, launcher);

  await desktop.open(await openedUrl());
  const agent = await connectAgent({ command, args, cwd: desktop.project(), env: desktop.env });
  world.defer(agent.close);
  assert.match((await agent.call("click", { selector: "#send" })).notes, /POST \S+ 422/);
  assert.equal((await agent.call("screenshot")).images.length, 1);
  assert.equal(readlinkSync(`/proc/${(await desktop.status()).pid}/exe`), app);
  await window.click("Sessions");
  await window.shows("#send", ".calls");
});
