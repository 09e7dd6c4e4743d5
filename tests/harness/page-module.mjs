// Runs modules of the page script in Node.
import { join } from "node:path";
import { build } from "esbuild";

const src = join(import.meta.dirname, "../../bridge/page/src");

// What src/core reads from the browser as it loads.
globalThis.window = globalThis;
globalThis.document = { currentScript: null };

/** The exports of these files of bridge/page/src, bundled together so that they share their state. */
export async function pageModule(...paths) {
  const contents = paths.map((path) => `export * from "./${path}";`).join("");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: src },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
