import { join, resolve } from "node:path";
import { root, run } from "./run.mjs";

export const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/**
 * Builds one package's binary.
 * @param {"tabwire" | "tabwire-app"} name
 * @param {"debug" | "release"} profile
 * @returns {string} its path
 */
export function build(name, profile) {
  // Cargo compiles a dependency again for each set of features. `--examples` selects the set that `cargo test` uses.
  const selection = name === "tabwire" && profile === "debug" ? ["--bins", "--examples"] : ["-p", name];
  run("cargo", ["build", "--locked", ...selection, ...(profile === "release" ? ["--release"] : [])]);
  return join(targetFolder, profile, process.platform === "win32" ? `${name}.exe` : name);
}
