// `npm test`: every test. `npm test -- FILE...` builds and runs only those files. `--fast` leaves out the tests that
// need a browser or the tray app, and `--long` runs the long form of the fuzz, fault and load tests.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./lib/cargo.mjs";
import { installPackages, installWorkspace } from "./lib/packages.mjs";
import { root, run } from "./lib/run.mjs";
import { APP_PACKAGES, installSystemPackages, TEST_PACKAGES } from "./lib/system.mjs";

const { values, positionals } = parseArgs({
  options: { fast: { type: "boolean" }, long: { type: "boolean" } },
  allowPositionals: true,
});

/**
 * @param {string} folder
 * @returns {string[]}
 */
function testsIn(folder) {
  return readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name));
}

function defaultFiles() {
  const files = testsIn("tests/fast");
  if (values.fast) return files;
  files.push(...testsIn("tests/e2e"));
  // The window is driven through WebKitGTK's driver, under Xvfb.
  if (process.platform === "linux") files.push(...testsIn("tests/app"));
  return values.long ? files.filter((file) => /(faults|load|fuzz)\.test/.test(file)) : files;
}

if (values.long) process.env.TABWIRE_LONG_TESTS = "1";
if (!values.fast && !installSystemPackages([...APP_PACKAGES, ...TEST_PACKAGES])) process.exit(1);
installWorkspace("checks");
installPackages(join(root, "tests"));
build("tabwire", "debug");

if (positionals.length === 0) {
  run("cargo", ["test", "--locked"]);
  if (!values.fast) run("cargo", ["test", "--locked", "-p", "tabwire-app"]);
}
const files = positionals.length > 0 ? positionals : defaultFiles();
if (files.some((file) => /tests[\\/]app[\\/]/.test(file))) build("tabwire-app", "debug");
const minutesForEachFile = values.long ? 60 : 15;
run(process.execPath, ["--test", "--test-reporter=spec", `--test-timeout=${minutesForEachFile * 60_000}`, ...files]);
