// `npm test`: every test. `npm test -- FILE...` builds and runs only those files, and `--long` the long form of the
// fuzz, fault and load tests.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./lib/cargo.mjs";
import { installPackages, installWorkspace } from "./lib/packages.mjs";
import { root, run } from "./lib/run.mjs";
import { APP_PACKAGES, installSystemPackages, TEST_PACKAGES } from "./lib/system.mjs";

/**
 * @param {string} folder
 * @returns {string[]}
 */
function testsIn(folder) {
  return readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name));
}

if (!installSystemPackages([...APP_PACKAGES, ...TEST_PACKAGES])) process.exit(1);
installWorkspace("checks");
installPackages(join(root, "tests"));
build("tabwire", "debug");

const { values, positionals } = parseArgs({ options: { long: { type: "boolean" } }, allowPositionals: true });
if (values.long) process.env.TABWIRE_LONG_TESTS = "1";
let files = positionals;
if (files.length === 0) {
  run("cargo", ["test", "--locked", "--workspace"]);
  // The window is driven through WebKitGTK's driver, under Xvfb.
  files = [...testsIn("tests/e2e"), ...(process.platform === "linux" ? testsIn("tests/app") : [])];
  if (values.long) files = files.filter((file) => /(faults|load|fuzz)\.test/.test(file));
}
if (files.some((file) => /tests[\\/]app[\\/]/.test(file))) build("tabwire-app", "debug");
const minutesForEachFile = values.long ? 60 : 15;
run(process.execPath, ["--test", "--test-reporter=spec", `--test-timeout=${minutesForEachFile * 60_000}`, ...files]);
