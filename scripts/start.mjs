// `npm start`: builds Tabwire, then runs the tray app with the demo, or the headless hub where there is no display.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { build } from "./lib/cargo.mjs";
import { APP_PACKAGES, installSystemPackages } from "./lib/system.mjs";

const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
const withApp = hasDisplay && installSystemPackages(APP_PACKAGES);
const tabwire = build("tabwire", "release");
const hubIsUp = () => spawnSync(tabwire, ["status"]).status === 0;

/** @type {import("node:child_process").ChildProcess | undefined} */
let hub;
if (withApp) hub = spawn(build("tabwire-app", "release"), { stdio: "inherit" });
else if (!hubIsUp()) hub = spawn(tabwire, ["serve"], { stdio: "inherit" });
if (!withApp)
  console.log("Running without the tray app. `tabwire status` and `tabwire origins` stand in for its window.");
while (hub?.exitCode === null && hub.signalCode === null && !hubIsUp()) await pause(50);

const demo = spawn(tabwire, ["demo"], { stdio: "inherit" });
const stop = () => {
  demo.kill();
  hub?.kill();
};
process.on("SIGINT", stop).on("SIGTERM", stop);
[process.exitCode] = await once(demo, "exit");
stop();
