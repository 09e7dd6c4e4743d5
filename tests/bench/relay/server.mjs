// The baseline: the MCP TypeScript SDK, a WebSocket, and nothing else. It has no journal, redaction or limits.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebSocketServer } from "ws";
import { z } from "zod";

let page;
let nextId = 0;
const waiting = new Map();
new WebSocketServer({ host: "127.0.0.1", port: Number(process.env.RELAY_PORT) }).on("connection", (socket) => {
  page = socket.on("message", (data) => {
    const { id, value } = JSON.parse(data);
    waiting.get(id)(value);
    waiting.delete(id);
  });
});

const server = new McpServer({ name: "relay", version: "1" });
const inputSchema = { selector: z.string().optional(), value: z.string().optional() };
for (const action of ["read", "click", "fill", "logs"]) {
  server.registerTool(action, { inputSchema }, async (args) => {
    const value = await new Promise((resolve) => {
      waiting.set(++nextId, resolve);
      page.send(JSON.stringify({ id: nextId, action, ...args }));
    });
    return { content: [{ type: "text", text: JSON.stringify(value) }] };
  });
}
process.stdin.on("end", () => process.exit());
await server.connect(new StdioServerTransport());
