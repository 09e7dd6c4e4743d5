import { join } from "node:path";
import { targetFolder } from "./cargo.mjs";
import { installPackages } from "./packages.mjs";
import { root, run } from "./run.mjs";

const folder = join(root, "src-tauri");

/**
 * Runs Tauri's command line, which is installed on first use.
 * @param {string[]} args
 */
export function tauri(...args) {
  installPackages(folder);
  const env = { ...process.env, CARGO_TARGET_DIR: targetFolder };
  run(process.execPath, [join(folder, "node_modules/@tauri-apps/cli/tauri.js"), ...args], { cwd: folder, env });
}
