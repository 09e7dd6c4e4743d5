// `npm run lint`: formatters, linters, type checks, the project's own checks and generated files.
import { checkOtherSystems } from "./lib/other-systems.mjs";
import { installWorkspace } from "./lib/packages.mjs";
import { run } from "./lib/run.mjs";
import { APP_PACKAGES, installSystemPackages } from "./lib/system.mjs";

const TYPESCRIPT_PACKAGES = ["bridge/page", "ui"];

if (!installSystemPackages(APP_PACKAGES)) process.exit(1);
installWorkspace("checks");

run("cargo", ["fmt", "--all", "--check"]);
run("npm", ["exec", "--no", "--", "biome", "ci", "--error-on-warnings"]);
for (const project of ["scripts", "bridge/adapters", ...TYPESCRIPT_PACKAGES])
  run("npm", ["exec", "--no", "--", "tsc", "--project", project]);
run(process.execPath, ["scripts/check.mjs"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
run(process.execPath, ["scripts/generate.mjs", "--check"]);
if (process.platform === "linux") checkOtherSystems();
