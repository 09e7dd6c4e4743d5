// The budget of the script that every page loads.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { run } from "../lib/run.mjs";

const MAX_GZIPPED_BYTES = 40_000;

/** @returns {string[]} */
export function checkScriptSize() {
  const folder = mkdtempSync(join(tmpdir(), "tabwire-size-"));
  run(process.execPath, ["bridge/page/build.mjs", folder]);
  const bytes = gzipSync(readFileSync(join(folder, "tabwire.js"))).length;
  rmSync(folder, { recursive: true });

  console.log(`The page script is ${bytes} bytes gzipped, of ${MAX_GZIPPED_BYTES} allowed.`);
  return bytes > MAX_GZIPPED_BYTES ? ["Over budget: the page script. Load more of it by import()."] : [];
}
