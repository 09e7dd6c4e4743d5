import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.mjs";

/**
 * Installs a folder's npm packages, unless they already match its lock file.
 * @param {string} folder
 */
export function installPackages(folder) {
  const wanted = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
  const stamp = join(folder, "node_modules/.installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  run("npm", ["ci", "--include=dev", "--ignore-scripts"], { cwd: folder, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, wanted);
}
