// Small apps of real libraries, bundled for development with no dev server.
import { join } from "node:path";
import { build } from "esbuild";
import { repository } from "./paths.mjs";

/** `source` is JSX, and may import the packages of tests/. */
export async function bundle(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, loader: "jsx", resolveDir: join(repository, "tests") },
    bundle: true,
    jsx: "automatic",
    jsxDev: true,
    define: { "process.env.NODE_ENV": '"development"' },
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}
