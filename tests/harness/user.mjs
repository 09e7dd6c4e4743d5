// A user with a home folder of their own, so that no test reads or writes a real config.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** `files` maps paths in the home folder to their content. */
export function newUser(world, files = {}, variables = {}) {
  // Windows tells programs where the home folder is, whatever their variables say.
  assert.notEqual(process.platform, "win32", "A test cannot have its own home folder on Windows.");
  const home = mkdtempSync(join(world.folder, "user-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: "",
    CODEX_HOME: "",
    CLAUDE_CONFIG_DIR: "",
    TABWIRE_HOME: "",
    ...variables,
  };
  const run = (...args) => world.cli(args, { env });
  return {
    home,
    config: process.platform === "darwin" ? "Library/Application Support" : ".config",
    read: (path) => readFileSync(join(home, path), "utf8"),
    run,
    async succeeds(...args) {
      const { code, stdout, stderr } = await run(...args);
      assert.equal(code, 0, stdout + stderr);
      return stdout;
    },
  };
}
