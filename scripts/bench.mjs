// `npm run bench`: measures release builds beside the peers. `npm run bench -- NAME...` runs only those parts.
import { join } from "node:path";
import { build } from "./lib/cargo.mjs";
import { installPackages } from "./lib/packages.mjs";
import { root, run } from "./lib/run.mjs";
import { APP_PACKAGES, installSystemPackages, TEST_PACKAGES } from "./lib/system.mjs";

const parts = process.argv.slice(2);
if (process.platform !== "linux") throw new Error("The benchmark reads memory from /proc, so it runs on Linux only.");
if (!installSystemPackages([...APP_PACKAGES, ...TEST_PACKAGES])) process.exit(1);
for (const folder of ["tests", "tests/bench"]) installPackages(join(root, folder));
const env = { ...process.env, TABWIRE_BINARY: build("tabwire", "release") };
if (parts.length === 0 || parts.includes("app")) build("tabwire-app", "release");
// Linux caches a file that was just written in large pieces, and counts a whole piece as resident at its first touch.
run("sync", [env.TABWIRE_BINARY]);
run("dd", [`if=${env.TABWIRE_BINARY}`, "iflag=nocache", "count=0", "status=none"]);
run(process.execPath, ["tests/bench/run.mjs", ...parts], { env });
