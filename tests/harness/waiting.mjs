import { randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";

export const PATIENCE = 60_000;

/** Rejects, naming `what`, if the promise takes longer than any healthy run would. */
export function inTime(promise, what, limit = PATIENCE) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Timed out: ${typeof what === "function" ? what() : what}`)), limit);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Resolves to the first match of `pattern` in what a stream prints. The stream keeps flowing afterwards. */
export function lineMatching(stream, pattern, limit = PATIENCE) {
  let text = "";
  const found = new Promise((resolve, reject) => {
    const look = (chunk) => {
      text += chunk;
      const match = stripVTControlCharacters(text).match(pattern);
      if (!match) return;
      stream.off("data", look).resume();
      resolve(match);
    };
    stream.on("data", look).on("end", () => reject(new Error(`No ${pattern} in: ${text}`)));
  });
  return inTime(found, () => `${pattern} in: ${text}`, limit);
}

/** For a condition that raises no event: asks until `check` neither throws nor returns `false`. */
export async function eventually(check, limit = PATIENCE) {
  for (const deadline = Date.now() + limit; ; await pause(25)) {
    try {
      const result = await check();
      if (result !== false) return result;
      throw new Error(`Never true: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A process that has ended but that nobody has reaped does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return (
      process.platform !== "linux" || !/State:\sZ.*Threads:\s1\n/s.test(readFileSync(`/proc/${pid}/status`, "utf8"))
    );
  } catch {
    return false;
  }
}

async function isFree(port) {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return true;
  } catch {
    return false;
  }
}

/** The first of `count` free ports in a row, below the range that the system hands out. */
export async function freePorts(count = 1) {
  for (;;) {
    const first = 12_000 + 40 * randomInt(500);
    const free = await Promise.all(Array.from({ length: count }, (_, index) => isFree(first + index)));
    if (free.every(Boolean)) return first;
  }
}
