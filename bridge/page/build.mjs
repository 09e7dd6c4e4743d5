// Bundles the page script into the folder given: tabwire.js, and in tabwire/ the code that only `import()` reaches.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { installWorkspace } from "../../scripts/lib/packages.mjs";
import { linkModule, linkScript } from "./bundling/link.mjs";

const here = import.meta.dirname;
const src = join(here, "src");
const outdir = process.argv[2];
installWorkspace("build");
const { build } = await import("esbuild");
const { guardReads } = await import("./bundling/guard-reads.mjs");

/** @param {string} path */
const quoted = (path) => JSON.stringify(join(src, path));

/** @type {import("esbuild").Plugin} */
const adaptLibraries = {
  name: "adapt-libraries",
  setup(bundler) {
    // dom-accessibility-api uses its polyfills in every browser. They add size, and the Set makes naming quadratic.
    bundler.onLoad({ filter: /polyfills.SetLike\.mjs$/ }, () => ({ contents: "export default Set" }));
    bundler.onLoad({ filter: /polyfills.array\.from\.mjs$/ }, () => ({ contents: "export default Array.from" }));
    /** @param {RegExp} filter @param {string} declaration */
    const replaceGlobals = (filter, declaration) =>
      bundler.onLoad({ filter }, ({ path }) => ({ contents: `${declaration};${readFileSync(path, "utf8")}` }));
    replaceGlobals(/axe-core.axe\.js$/, `const { define, setTimeout } = require(${quoted("audit/axe-scope.ts")})`);
    replaceGlobals(/snapdom\.mjs$/, `import { fetch } from ${quoted("screenshot/fetch.ts")}`);
  },
};

/**
 * esbuild makes a chunk for each set of entries that share code. With main.ts imported by every lazy entry, all of the
 * script's code is in one chunk.
 * @type {import("esbuild").Plugin}
 */
const lazyEntries = {
  name: "lazy-entries",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { namespace: "lazy", path: relative(src, join(resolveDir, path)) } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import ${quoted("main.ts")}; export * from ${quoted(path)};`,
      resolveDir: src,
    }));
  },
};

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/main.ts"],
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  target: "es2022",
  loader: { ".css": "text" },
  // What a library logs must not pass for the app's.
  drop: ["console"],
  plugins: [adaptLibraries, lazyEntries],
  chunkNames: "[hash]-[name]",
  outdir,
  write: false,
  metafile: true,
});

const [scriptPath = ""] =
  Object.entries(metafile.outputs).find(
    ([, { inputs }]) => "src/main.ts" in inputs && inputs["src/main.ts"].bytesInOutput > 0,
  ) ?? [];
const scriptChunk = basename(scriptPath);
rmSync(outdir, { recursive: true, force: true });
mkdirSync(join(outdir, "tabwire"), { recursive: true });
for (const { path, text } of outputFiles) {
  const name = basename(path);
  if (name === scriptChunk) writeFileSync(join(outdir, "tabwire.js"), linkScript(guardReads(text)));
  else if (name !== "main.js") writeFileSync(join(outdir, "tabwire", name), linkModule(guardReads(text), scriptChunk));
}
// See src/screenshot/rasterize.ts.
writeFileSync(join(outdir, "tabwire/render-frame.html"), "<!doctype html>");
