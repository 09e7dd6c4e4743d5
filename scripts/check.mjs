// The project's own lint checks. `node scripts/check.mjs NAME...` runs only those named.

/** Each resolves to the problems that it found. They load on demand, since their parsers are slow to start. */
const CHECKS = new Map([
  ["imports", async () => (await import("./checks/imports.mjs")).checkImports()],
  ["dependencies", async () => (await import("./checks/dependencies.mjs")).checkDependencies()],
  ["lock-files", async () => (await import("./checks/lock-files.mjs")).checkLockFiles()],
  ["script-size", async () => (await import("./checks/script-size.mjs")).checkScriptSize()],
  ["tool-list", async () => (await import("./checks/tool-list.mjs")).checkToolList()],
]);

const names = process.argv.length > 2 ? process.argv.slice(2) : CHECKS.keys();
for (const name of names) {
  const check = CHECKS.get(name);
  const problems = check
    ? await check()
    : [`There is no check "${name}". Name one of: ${[...CHECKS.keys()].join(", ")}`];
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
