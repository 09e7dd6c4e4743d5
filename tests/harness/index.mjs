// Real parts for tests: the built binary in a home of its own, the official MCP clients, browsers and web servers.
export { ERAS } from "./agent.mjs";
export { binary, repository } from "./paths.mjs";
export { eventually, freePorts, isRunning, lineMatching } from "./waiting.mjs";
export { startWorld, useWorld } from "./world.mjs";
