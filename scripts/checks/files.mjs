import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { root, run } from "../lib/run.mjs";

/** Every file that git does not ignore, as a path from the root with forward slashes. */
export const projectFiles = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
  stdio: ["ignore", "pipe", "inherit"],
})
  .split("\0")
  .filter((file) => file !== "" && existsSync(join(root, file)));

/** @param {string} name */
export function filesNamed(name) {
  return projectFiles.filter((file) => file === name || file.endsWith(`/${name}`));
}

/** @param {string} file */
export function readText(file) {
  return readFileSync(join(root, file), "utf8");
}

/**
 * @param {string} file
 * @returns {Record<string, any>}
 */
export function readToml(file) {
  return parse(readText(file));
}
