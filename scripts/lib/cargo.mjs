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
  run("cargo", ["build", "--locked", "-p", name, ...(profile === "release" ? ["--release"] : [])]);
  return join(targetFolder, profile, process.platform === "win32" ? `${name}.exe` : name);
}
