// Projects with dev scripts, for tests of `proc`.
import { join } from "node:path";
import { repository } from "./paths.mjs";

/** The command of a dev server whose habits follow from its flags. */
export const SERVER = `node ${JSON.stringify(join(repository, "tests/apps/processes/server.mjs"))}`;

export const pidAt = async (url) => Number((await fetch(url)).headers.get("x-pid"));
export const isServed = (url) => fetch(url).then(Boolean, () => false);

/** Adds `proc`, which gives a call's first block. */
export const withProc = (agent) =>
  Object.assign(agent, { proc: (action, args) => agent.json("proc", { action, ...args }) });

let projects = 0;

/** An agent in a new project whose tabwire.kdl has these scripts. It ends with the test `t`. */
export async function agentWithScripts(world, t, scripts, { files, env } = {}) {
  const config = Object.entries(scripts).map(([name, command]) => `script "${name}" ${JSON.stringify(command)}\n`);
  const cwd = world.project(`project-${++projects}`, { "tabwire.kdl": config.join(""), ...files });
  const agent = await world.agent({ cwd, env });
  t.after(agent.close);
  return withProc(agent);
}
