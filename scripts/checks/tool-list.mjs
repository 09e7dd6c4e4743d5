// The budget of the tool list, which takes room in an agent's context on every turn.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { getEncoding } from "js-tiktoken";
import { build } from "../lib/cargo.mjs";
import { root, run } from "../lib/run.mjs";

const MAX_TOOLS = 34;
const MAX_TOKENS = 4000;

/** @returns {Promise<string[]>} */
export async function checkToolList() {
  const tools = await listTools(resolve(root, process.env.TABWIRE_BINARY ?? build("tabwire", "debug")));
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const tokens = getEncoding("o200k_base").encode(JSON.stringify(shown)).length;

  console.log(`There are ${tools.length} tools in ${tokens} tokens, of ${MAX_TOOLS} in ${MAX_TOKENS} allowed.`);
  const problems = [];
  if (tools.length > MAX_TOOLS) problems.push("Over budget: the number of tools.");
  if (tokens > MAX_TOKENS) problems.push("Over budget: the tools' tokens. Shorten descriptions or drop arguments.");
  return problems;
}

/**
 * Asks as an MCP client does, of a hub with its own home and port.
 * @param {string} binary
 * @returns {Promise<{ name: string, description: string, inputSchema: object }[]>}
 */
async function listTools(binary) {
  const home = mkdtempSync(join(tmpdir(), "tabwire-tools-"));
  const env = { ...process.env, TABWIRE_HOME: home, TABWIRE_PORT: String(await freePort()) };
  const launcher = spawn(binary, ["mcp"], { cwd: tmpdir(), env, stdio: ["pipe", "pipe", "inherit"] });
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "lint", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: client },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ];
  for (const message of messages) launcher.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  try {
    for await (const line of createInterface(launcher.stdout)) {
      const { id, result, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (id === 2) return result.tools;
    }
    throw new Error(`${binary} ended without listing its tools`);
  } finally {
    launcher.stdin.end();
    run(binary, ["stop"], { env, stdio: "ignore" });
    rmSync(home, { recursive: true, maxRetries: 10 });
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
