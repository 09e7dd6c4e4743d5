// A lock file that names a registry's host would send every install to the mirror of whoever wrote it.
import { filesNamed, readText, readToml } from "./files.mjs";

/** Cargo writes this name for crates.io, whichever mirror it uses. */
const CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index";

/** @returns {string[]} */
export function checkLockFiles() {
  const problems = [];
  for (const file of filesNamed("package-lock.json")) {
    const packages = Object.values(JSON.parse(readText(file)).packages);
    const pinned = packages.find(({ resolved }) => resolved?.includes("://"));
    if (!pinned) continue;
    const remedy = "Put omit-lockfile-registry-resolved=true in the .npmrc beside it, and run `npm install` there.";
    problems.push(`${file} names a registry's host: ${pinned.resolved}. ${remedy}`);
  }
  for (const file of filesNamed("Cargo.lock")) {
    for (const { name, source } of readToml(file).package) {
      if (source && source !== CRATES_IO) problems.push(`${file} names a registry's host for ${name}: ${source}`);
    }
  }
  return problems;
}
