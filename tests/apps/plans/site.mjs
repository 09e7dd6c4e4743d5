// A small React app with a Radix and a native modal, served from a project of its own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { PANEL_ON } from "../../harness/panel.mjs";

const read = (name) => readFileSync(join(import.meta.dirname, name), "utf8");

/** Where `text` is written, as replies give it. */
export const placeOf = (text) =>
  `Plans.jsx:${
    read("Plans.jsx")
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  }`;

export const PLANS = `${PANEL_ON}<link rel="stylesheet" href="/plans.css"><div id="root"></div><script src="/plans.js"></script>`;

export async function plansApp(world) {
  const { outputFiles } = await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ["Plans.jsx"],
    bundle: true,
    jsx: "automatic",
    jsxDev: true,
    sourcemap: "inline",
    write: false,
  });
  return {
    cwd: world.project("plans", { "Plans.jsx": read("Plans.jsx") }),
    routes: { "/plans.js": outputFiles[0].text, "/plans.css": read("plans.css") },
  };
}
