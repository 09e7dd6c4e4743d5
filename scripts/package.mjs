// Makes this system's installer, with both programs in it: a .deb, a .dmg or a Windows setup program.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root, run } from "./lib/run.mjs";
import { targetFolder, tauri } from "./lib/tauri.mjs";

const { debug } = parseArgs({ options: { debug: { type: "boolean" } } }).values;

// Built apart, so that the launcher gets none of the features that the app turns on in their shared dependencies.
for (const name of ["tabwire", "tabwire-app"]) {
  run("cargo", ["build", "--locked", "--package", name, "--profile", debug ? "dev" : "release"]);
}

// Tauri looks for a sidecar under its target's name.
const triple = run("rustc", ["--print", "host-tuple"], { stdio: "pipe" }).trim();
const suffix = process.platform === "win32" ? ".exe" : "";
const sidecars = join(root, "src-tauri/binaries");
mkdirSync(sidecars, { recursive: true });
copyFileSync(
  join(targetFolder(), debug ? "debug" : "release", `tabwire${suffix}`),
  join(sidecars, `tabwire-${triple}${suffix}`),
);

tauri("bundle", "--ci", "--no-binary-patching", "--config", "tauri.bundle.json", ...(debug ? ["--debug"] : []));
