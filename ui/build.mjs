// Bundles the window into the folder given.
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { installWorkspace } from "../scripts/lib/packages.mjs";

const here = import.meta.dirname;
const outdir = process.argv[2];
installWorkspace("build");
const { build } = await import("esbuild");

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: here,
  entryPoints: { index: "src/index.html", main: "src/main.tsx", style: "src/styles/index.css" },
  loader: { ".html": "copy", ".svg": "file", ".woff2": "file" },
  bundle: true,
  minify: true,
  target: ["es2022", "safari16"],
  outdir,
});
// The font's licence must travel with it.
copyFileSync(new URL("LICENSE", import.meta.resolve("@fontsource-variable/inter")), join(outdir, "inter-licence.txt"));
