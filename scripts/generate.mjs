// `npm run generate`: rewrites the files that come from Rust definitions. With `--check` it fails if any was stale.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "./lib/cargo.mjs";
import { root, run } from "./lib/run.mjs";

const types = join(root, "bridge/protocol/ts");
const reference = join(root, "docs/tools.md");
const contents = () => {
  const names = readdirSync(types, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const paths = [reference, ...names.sort().map((name) => join(types, name))];
  return JSON.stringify(paths.map((path) => [path, readFileSync(path, "utf8").replaceAll("\r\n", "\n")]));
};

const before = contents();
rmSync(types, { recursive: true });
// With `-p tabwire-protocol`, cargo would compile the dependencies again with fewer features.
run("cargo", ["test", "--locked", "--quiet", "--lib", "export_bindings"]);
writeFileSync(reference, run(build("tabwire", "debug"), ["tools"], { stdio: ["ignore", "pipe", "inherit"] }));
if (process.argv.includes("--check") && contents() !== before) {
  console.error("docs/tools.md or bridge/protocol/ts was stale, and is rewritten. Commit it.");
  process.exit(1);
}
