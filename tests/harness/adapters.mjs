// The adapters as users get them: from the output of `npm pack`.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repository } from "./paths.mjs";

/** Installs the package `tabwire` in `folder`. It is packed from a copy, since test files run side by side. */
export function installAdapters(folder) {
  const copy = mkdtempSync(join(tmpdir(), "tabwire-pack-"));
  const npm = (command, cwd) => execSync(`npm ${command} --silent --offline --no-audit`, { cwd, encoding: "utf8" });
  try {
    cpSync(join(repository, "bridge/adapters"), copy, { recursive: true, filter: (path) => !path.endsWith("dist") });
    symlinkSync(join(repository, "node_modules"), join(copy, "node_modules"), "junction");
    const archive = join(copy, npm("pack", copy).trim());
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), "{}");
    npm(`install --no-package-lock --no-save "${archive}"`, folder);
  } finally {
    rmSync(copy, { recursive: true });
  }
}
