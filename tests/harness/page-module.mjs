// Runs modules of the page script in Node.
import { join } from "node:path";
import { build } from "esbuild";

const src = join(import.meta.dirname, "../../bridge/page/src");

// What src/core reads from the browser as it loads.
globalThis.window = globalThis;
globalThis.document = { currentScript: null };
globalThis.requestAnimationFrame = setImmediate;

/** The exports of these files of bridge/page/src, bundled together so that they share their state. */
export async function pageModule(...paths) {
  const contents = paths.map((path) => `export * from "./${path}";`).join("");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: src },
    bundle: true,
    format: "esm",
    write: false,
  });
  // The name keeps the whole data URL out of a failure's stack.
  const code = `${outputFiles[0].text}\n//# sourceURL=page-modules.js`;
  return import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
}
