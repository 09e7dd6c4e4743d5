import { join } from "node:path";
import { targetFolder } from "./cargo.mjs";
import { installWorkspace } from "./packages.mjs";
import { root, run } from "./run.mjs";

const folder = join(root, "src-tauri");

/**
 * Runs Tauri's command line, which is installed on first use.
 * @param {string[]} args
 */
export function tauri(...args) {
  installWorkspace("tauri");
  const env = { ...process.env, CARGO_TARGET_DIR: targetFolder };
  run(process.execPath, [join(root, "node_modules/@tauri-apps/cli/tauri.js"), ...args], { cwd: folder, env });
}
