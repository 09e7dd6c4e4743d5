import { join, resolve } from "node:path";
import { installPackages } from "./packages.mjs";
import { root, run } from "./run.mjs";

const folder = join(root, "src-tauri");

export const targetFolder = () => resolve(root, process.env.CARGO_TARGET_DIR || "target");

/**
 * Runs Tauri's command line, which is installed on first use.
 * @param {string[]} args
 */
export function tauri(...args) {
  installPackages(folder);
  const env = { ...process.env, CARGO_TARGET_DIR: targetFolder() };
  run(process.execPath, [join(folder, "node_modules/@tauri-apps/cli/tauri.js"), ...args], { cwd: folder, env });
}
