// Runs scripts/check.mjs on a small project of its own, first as it is and then with one planted fault at a time.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { repository } from "../harness/paths.mjs";

const manifest = (name, rest = "") => `[package]\nname = "${name}"\n[dependencies]\n${rest}`;

const bundlerWriting = (bytes) => `
  import { randomBytes } from "node:crypto";
  import { writeFileSync } from "node:fs";
  writeFileSync(process.argv[2] + "/tabwire.js", randomBytes(${bytes}));`;

const serverListing = (count, words) => `#!/usr/bin/env node
  const tool = { name: "tool", description: "word ".repeat(${words}), inputSchema: {} };
  if (process.argv[2] === "mcp") {
    console.log(JSON.stringify({ id: 2, result: { tools: Array(${count}).fill(tool) } }));
    process.stdin.resume();
  }`;

const SOUND_PROJECT = {
  ".gitignore": "/scripts\nnode_modules\n",
  "scripts/layers.toml": `
    [layers]
    crates = [["base"], ["hub"]]
    "hub/src" = [["registry"], ["tools"]]
    "page/src" = [["core"], ["dom"], ["panel"]]
    [forbidden]
    "hub/src/registry" = ["std::fs", "tokio::net"]`,
  "Cargo.toml": `[workspace.dependencies]\nserde = "1"`,
  "Cargo.lock": `[[package]]\nname = "serde"\nsource = "registry+https://github.com/rust-lang/crates.io-index"`,
  "base/Cargo.toml": manifest("base", "serde.workspace = true"),
  "base/src/lib.rs": "#[derive(serde::Serialize)] pub struct Id;",
  "hub/Cargo.toml": manifest("hub", `base.path = "../base"\n[dev-dependencies]\ntempfile = "3"`),
  "hub/src/lib.rs": "mod registry; mod tools; pub use tools::Tool;",
  "hub/src/registry/mod.rs": "mod pairing; mod tabs; pub use self::{pairing::pair, tabs::*}; pub struct Registry;",
  "hub/src/registry/tabs.rs": "pub struct Tab(base::Id);",
  "hub/src/registry/pairing.rs": `
    use super::Tab;
    // crate::tools::Tool
    pub fn pair(_: Tab) -> &'static str { "std::fs" }
    #[cfg(test)]
    mod tests { use super::*; use crate::tools::Tool; use std::fs; use tempfile::tempdir; }`,
  "hub/src/tools/mod.rs": "use crate::registry::{Registry, Tab}; pub struct Tool;",
  "package-lock.json": `{"packages": {"page": {}, "node_modules/page": {"resolved": "page"}}}`,
  "page/package.json": `{"dependencies": {"acorn": "8"}}`,
  "page/src/core/link.ts": `import "acorn"; export type Link = {};`,
  "page/src/core/wrap.ts": `import type { Link } from "./link"; // import "../panel";`,
  "page/src/dom/tree.ts": `import "../core/wrap";`,
  "page/src/panel/index.ts": `export * from "../dom/tree";`,
  "bridge/page/build.mjs": bundlerWriting(39_900),
  "server.cjs": serverListing(34, 90),
};

function check(t, names, changes = {}) {
  const root = mkdtempSync(join(tmpdir(), "tabwire-lint-"));
  t.after(() => rmSync(root, { recursive: true }));
  cpSync(join(repository, "scripts"), join(root, "scripts"), { recursive: true });
  symlinkSync(join(repository, "node_modules"), join(root, "node_modules"), "junction");
  for (const [path, text] of Object.entries({ ...SOUND_PROJECT, ...changes })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
  execFileSync("git", ["init", "-q"], { cwd: root });
  const env = { ...process.env, TABWIRE_BINARY: join(root, "server.cjs") };
  return spawnSync(process.execPath, ["scripts/check.mjs", ...names], { cwd: root, env, encoding: "utf8" });
}

const adding = (path, text) => ({ [path]: `${SOUND_PROJECT[path] ?? ""}\n${text}` });

test("a sound project passes every check", (t) => {
  const { status, stderr } = check(t, []);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
});

const FAULTS = {
  imports: [
    [
      "Rust modules that use each other, one inside a macro",
      adding("hub/src/registry/tabs.rs", `fn f() { println!("{}", super::pair(Tab)); }`),
      /^Import cycle: hub\/src\/registry\/pairing, hub\/src\/registry\/tabs\n/,
    ],
    [
      "a Rust module that uses an item of the parent that uses it",
      adding("hub/src/registry/tabs.rs", "use super::{Registry as Owner};"),
      /^Import cycle: .*registry\/mod\.rs.*tabs -> mod\.rs: hub\/src\/registry\/tabs\.rs:2 super::Registry/s,
    ],
    [
      "a Rust module that reaches a higher layer through a re-export",
      adding("hub/src/registry/tabs.rs", "fn f(_: Vec<crate::Tool>) {}"),
      /registry imports tools, which is above it: hub\/src\/registry\/tabs\.rs:2/,
    ],
    [
      "I/O where it is forbidden",
      adding("hub/src/registry/tabs.rs", `use tokio::{net::TcpStream, sync};\nfn f() { std::fs::read("a"); }`),
      /must not use tokio::net: .*tabs\.rs:2\n.*must not use std::fs: .*tabs\.rs:3/,
    ],
    ["a crate that needs a higher one", adding("base/Cargo.toml", `hub.path = "../hub"`), /base imports hub, which/],
    [
      "TypeScript files that import each other's types",
      adding("page/src/core/link.ts", `type Wrap = typeof import("./wrap");`),
      /^Import cycle: page\/src\/core\/link\.ts, page\/src\/core\/wrap\.ts\n/,
    ],
    [
      "folders that import each other though no files do",
      {
        ...adding("page/src/dom/a/one.ts", `import "../b/one";`),
        ...adding("page/src/dom/a/two.ts", ""),
        ...adding("page/src/dom/b/one.ts", `export type { Two } from "../a/two.js";`),
      },
      /^Import cycle: page\/src\/dom\/a, page\/src\/dom\/b\n/,
    ],
    [
      "a lazy import from a higher layer",
      adding("page/src/core/lazy.ts", `await import("../panel");`),
      /core imports panel, which is above it: page\/src\/core\/lazy\.ts:2/,
    ],
    ["a folder in no layer", adding("page/src/extra/a.ts", ""), /^page\/src\/extra is in no layer/],
  ],
  dependencies: [
    [
      "a crate named only in a comment",
      { ...adding("base/Cargo.toml", `aho-corasick = "1"`), ...adding("base/src/lib.rs", "// aho_corasick::Match") },
      /^Unused: aho-corasick, in the dependencies of base\/Cargo\.toml\n$/,
    ],
    [
      "a crate that only tests use",
      { "hub/Cargo.toml": manifest("hub", `base.path = "../base"\ntempfile = "3"`) },
      /^Unused: tempfile, in the dependencies of hub/,
    ],
    ["a workspace crate that no member lists", adding("Cargo.toml", `regex = "1"`), /^Unused: regex, in the workspace/],
    [
      "an npm package that nothing imports",
      { "page/package.json": `{"dependencies": {"acorn": "8", "tabbable": "6"}}` },
      /^Unused: tabbable, in page\/package\.json\n$/,
    ],
  ],
  "lock-files": [
    [
      "an npm mirror",
      adding("tests/package-lock.json", `{"packages": {"a": {"resolved": "https://mirror.example/a.tgz"}}}`),
      /^tests\/package-lock\.json names a registry's host/,
    ],
    [
      "a cargo mirror",
      adding("Cargo.lock", `[[package]]\nname = "a"\nsource = "sparse+https://mirror.example/"`),
      /^Cargo\.lock names a registry's host for a/,
    ],
  ],
  "script-size": [["a script over 40 KB", { "bridge/page/build.mjs": bundlerWriting(40_000) }, /^Over budget/]],
  "tool-list": [
    ["35 tools", { "server.cjs": serverListing(35, 1) }, /^Over budget: the number of tools\.\n$/],
    ["over 4,000 tokens", { "server.cjs": serverListing(1, 4000) }, /^Over budget: the tools' tokens/],
  ],
};

for (const [name, faults] of Object.entries(FAULTS)) {
  for (const [fault, changes, message] of faults) {
    test(`${name} fails on ${fault}`, (t) => {
      const { status, stderr } = check(t, [name], changes);
      assert.match(stderr, message);
      assert.equal(status, 1);
    });
  }
}
