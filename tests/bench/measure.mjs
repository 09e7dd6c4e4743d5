import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { getEncoding } from "js-tiktoken";

let encoding;
export function tokens(text) {
  encoding ??= getEncoding("o200k_base");
  return encoding.encode(text).length;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median milliseconds of `work`, after one run to warm up: up to `runs` runs, and no more once `budget` ms are spent. */
export async function timed(work, { runs = 200, budget = 1500, before } = {}) {
  const times = [];
  for (let spent = 0; times.length <= runs && (times.length <= 3 || spent < budget); ) {
    await before?.();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
    spent += times.at(-1);
  }
  return median(times.slice(1));
}

/** `kind` is `Rss`, or `Pss`, which counts the pages that processes share only once. */
export function megabytesOf(pid, kind = "Rss") {
  return (
    Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(new RegExp(`^${kind}:\\s*(\\d+)`, "m"))[1]) / 1024
  );
}

/** The memory of every process that inherited `variable`, browsers apart. */
export function megabytesOfFamily(variable, kind) {
  let total = 0;
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const isFamily = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(variable);
      if (isFamily && !/chromium|crashpad/.test(readlinkSync(`/proc/${pid}/exe`))) total += megabytesOf(pid, kind);
    } catch {
      // It ended meanwhile, or is another user's.
    }
  }
  return total;
}

export function figure(value) {
  if (typeof value !== "number") return value ?? "";
  return value >= 100 ? Math.round(value).toLocaleString("en") : String(Number(value.toPrecision(value >= 1 ? 3 : 2)));
}

export function table(head, rows) {
  const line = (cells) => `| ${cells.map(figure).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
