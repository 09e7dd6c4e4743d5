import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { targetFolder } from "./cargo.mjs";
import { root, run } from "./run.mjs";
import { isOnPath } from "./system.mjs";

const TARGETS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

/**
 * Gets the standard library's source, from conda-forge where micromamba is there, else from rustup.
 * @returns {Record<string, string>} the variables that point cargo at it
 */
function standardLibrarySource() {
  if (!isOnPath("micromamba")) {
    run("rustup", ["component", "add", "rust-src"]);
    return {};
  }
  const version = run("rustc", ["--version"], { stdio: "pipe" }).split(" ")[1];
  const prefix = join(targetFolder, `rust-src-${version}`);
  const library = join(prefix, "lib/rustlib/src/rust/library");
  if (!existsSync(library))
    run("micromamba", ["create", "-qyp", prefix, "-c", "conda-forge", "--no-deps", `rust-src=${version}`]);
  return { __CARGO_TESTS_ONLY_SRC_ROOT: library };
}

/** Runs clippy for Windows and macOS on the crates without Tauri, so that their code at least compiles. */
export function checkOtherSystems() {
  const ring = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "ring"\nversion = "(.*)"/)?.[1] ?? "";
  // Nothing is linked, so the C libraries, which would need those systems' compilers, are not built.
  const libraries = ["zstd", `ring_core_${ring.replaceAll(".", "_")}_`];
  const options = TARGETS.flatMap((target) => [
    `--target=${target}`,
    ...libraries.map((library) => `--config=target.${target}.${library}.rustc-link-lib=[]`),
  ]);
  const env = { ...process.env, ...standardLibrarySource(), RUSTC_BOOTSTRAP: "1" };
  run("cargo", ["clippy", "--locked", "-Zbuild-std", ...options, "--", "--deny", "warnings"], { env });
}
