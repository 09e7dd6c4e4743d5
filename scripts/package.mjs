// `npm run package`: this system's installer, with both programs in it: a .deb, a .dmg or a Windows setup program.
import { copyFileSync, mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./lib/cargo.mjs";
import { root, run } from "./lib/run.mjs";
import { APP_PACKAGES, installSystemPackages } from "./lib/system.mjs";
import { tauri } from "./lib/tauri.mjs";

const { debug } = parseArgs({ options: { debug: { type: "boolean" } } }).values;
const profile = debug ? "debug" : "release";
// The app does not load appindicator, but Tauri's bundler makes every tray app's .deb depend on it.
if (!installSystemPackages([...APP_PACKAGES, "libayatana-appindicator3-dev"])) process.exit(1);
const launcher = build("tabwire", profile);
build("tabwire-app", profile);

// Tauri looks for a sidecar under its target's name.
const target = run("rustc", ["--print", "host-tuple"], { stdio: "pipe" }).trim();
const sidecars = join(root, "src-tauri/binaries");
mkdirSync(sidecars, { recursive: true });
copyFileSync(launcher, join(sidecars, `tabwire-${target}${extname(launcher)}`));

tauri("bundle", "--ci", "--no-binary-patching", "--config", "tauri.bundle.json", ...(debug ? ["--debug"] : []));
