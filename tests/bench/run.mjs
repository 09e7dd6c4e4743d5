// Runs each part and prints Markdown. A part is a module whose default export resolves to rows of
// `{work, value, unit, target}`, or to `{rows, tables}`. `target` is an upper bound, or `{atLeast}`.
import { cpus, totalmem } from "node:os";
import { figure, table } from "./measure.mjs";

const PARTS = ["race", "tools", "page-cost", "crowd", "proxy", "audits", "app"];

function verdict({ work, value, unit, target }) {
  if (target === undefined) return [work, `${figure(value)} ${unit}`, "", ""];
  const isMet = target.atLeast ? value >= target.atLeast : value <= target;
  const bound = target.atLeast ? `at least ${figure(target.atLeast)}` : `at most ${figure(target)}`;
  return [work, `${figure(value)} ${unit}`, bound, isMet ? "met" : "**missed**"];
}

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !PARTS.includes(name));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${PARTS.join(", ")}.`);

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const name of chosen.length > 0 ? chosen : PARTS) {
  const result = await (await import(`./${name}.mjs`)).default();
  const { rows, tables = [] } = Array.isArray(result) ? { rows: result } : result;
  const targets = table(["Work", "Measured", "Target", ""], rows.map(verdict));
  console.log([`\n## ${name}`, targets, ...tables].join("\n\n"));
}
