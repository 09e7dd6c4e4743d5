// An agent: an official MCP client over `tabwire mcp`.
import assert from "node:assert/strict";

/** The MCP revisions with `initialize`, and those without. */
export const ERAS = ["2025", "2026"];

async function clientOf(era, name, launch) {
  if (era === "2025") {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    return [new Client({ name, version: "1" }), new StdioClientTransport(launch)];
  }
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  return [
    new Client({ name, version: "1" }, { versionNegotiation: { mode: "auto" } }),
    new StdioClientTransport(launch),
  ];
}

/** `blocks` are the texts, `text` is all of them, `json` the first one parsed and `notes` the others. */
function replyOf({ content, isError = false }) {
  const blocks = content.filter((block) => block.type === "text").map((block) => block.text);
  return {
    isError,
    blocks,
    text: blocks.join("\n"),
    notes: blocks.slice(1).join("\n"),
    images: content.filter((block) => block.type === "image"),
    get json() {
      return JSON.parse(blocks[0]);
    },
  };
}

/** Connects to any stdio MCP server; `launch` is `{command, args, cwd, env}`. */
export async function connectAgent(launch, { era = "2025", name = "test-agent" } = {}) {
  const [client, transport] = await clientOf(era, name, { stderr: "ignore", ...launch });
  await client.connect(transport);
  const agent = {
    client,
    pid: transport.pid,
    /** The reply, whether the tool succeeded or not. */
    async attempt(tool, args = {}, options = undefined) {
      const request = { name: tool, arguments: args };
      return replyOf(
        await (era === "2025" ? client.callTool(request, undefined, options) : client.callTool(request, options)),
      );
    },
    /** The reply of a call that must succeed. */
    async call(tool, args) {
      const reply = await agent.attempt(tool, args);
      assert.ok(!reply.isError, `${tool} failed: ${reply.text}`);
      return reply;
    },
    /** The first block of a call that must succeed, parsed. */
    json: async (tool, args) => (await agent.call(tool, args)).json,
    /** The text of a call that must fail. */
    async error(tool, args) {
      const reply = await agent.attempt(tool, args);
      assert.ok(reply.isError, `${tool} did not fail: ${reply.text}`);
      return reply.text;
    },
    close: () => client.close(),
  };
  return agent;
}
