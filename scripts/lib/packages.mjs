import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";

/** The parts of the npm workspace: how npm selects each, and a package that shows it to be installed. */
const PARTS = {
  build: { options: ["--workspace=bridge/page", "--workspace=ui"], marker: "esbuild" },
  checks: { options: ["--include-workspace-root"], marker: "@biomejs/biome" },
  tauri: { options: ["--workspace=src-tauri"], marker: "@tauri-apps/cli" },
};

/**
 * Installs what a build needs and one part of the workspace, unless they already match the lock file.
 * @param {keyof typeof PARTS} name
 */
export function installWorkspace(name) {
  const needed = [PARTS.build, PARTS[name]];
  const installed = Object.values(PARTS).filter(({ marker }) => existsSync(join(root, "node_modules", marker)));
  if (matchesLock(root) && needed.every((part) => installed.includes(part))) return;
  // `npm ci` empties node_modules, so the parts that were there are installed again.
  const options = [...new Set([...needed, ...installed])].flatMap((part) => part.options);
  install(root, options);
}

/**
 * Installs the packages of a folder that has its own lock file, unless they already match it.
 * @param {string} folder
 */
export function installPackages(folder) {
  if (!matchesLock(folder)) install(folder, []);
}

/**
 * @param {string} folder
 * @param {string[]} options
 */
function install(folder, options) {
  run("npm", ["ci", "--include=dev", "--ignore-scripts", ...options], { cwd: folder, stdio: ["ignore", 2, 2] });
  writeFileSync(stampPath(folder), lockHash(folder));
}

/** @param {string} folder */
function matchesLock(folder) {
  return existsSync(stampPath(folder)) && readFileSync(stampPath(folder), "utf8") === lockHash(folder);
}

/** @param {string} folder */
function stampPath(folder) {
  return join(folder, "node_modules/.installed-lock");
}

/** @param {string} folder */
function lockHash(folder) {
  return createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
}
