// Bundles the page script into the folder given: tabwire.js, and one module for each file in src/lazy.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installWorkspace } from "../../scripts/lib/packages.mjs";

const here = import.meta.dirname;
const outdir = process.argv[2];
installWorkspace("build");
const { build } = await import("esbuild");

/**
 * dom-accessibility-api uses its polyfills in every browser. They add size, and the Set makes naming quadratic.
 * @type {import("esbuild").Plugin}
 */
const noPolyfills = {
  name: "no-polyfills",
  setup(bundler) {
    bundler.onLoad({ filter: /polyfills.SetLike\.mjs$/ }, () => ({ contents: "export default Set" }));
    bundler.onLoad({ filter: /polyfills.array\.from\.mjs$/ }, () => ({ contents: "export default Array.from" }));
  },
};

/** @satisfies {import("esbuild").BuildOptions} */
const shared = {
  absWorkingDir: here,
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".css": "text" },
  plugins: [noPolyfills],
};
const lazy = readdirSync(join(here, "src/lazy")).filter((name) => name.endsWith(".ts"));
rmSync(outdir, { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: { tabwire: "src/main.ts" }, format: "iife", outdir }),
  ...lazy.map((name) =>
    build({
      ...shared,
      entryPoints: [`src/lazy/${name}`],
      format: "esm",
      // What a library logs or fetches must not pass for the app's.
      drop: ["console"],
      inject: [name === "axe.ts" ? "src/audit/axe-scope.ts" : "src/screenshot/fetch.ts"],
      outdir: join(outdir, "tabwire"),
    }),
  ),
]);
// See src/screenshot/render-frame.ts.
writeFileSync(join(outdir, "tabwire/render-frame.html"), "<!doctype html>");
