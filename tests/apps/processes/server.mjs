// A dev server whose habits follow from its arguments.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { parseArgs } from "node:util";

const flag = { type: "boolean" };
const text = { type: "string" };
const options = {
  api: flag,
  host: text,
  port: text,
  backend: text,
  silent: flag,
  stubborn: flag,
  detach: flag,
  tag: flag,
};
const { api, host = "127.0.0.1", port = 0, backend, silent, stubborn, detach, tag } = parseArgs({ options }).values;

function listen(port) {
  const server = createServer((request, response) => {
    if (request.url === "/crash") process.exit(3);
    if (request.url === "/fail") console.error("TypeError: order is undefined\nretrying");
    if (request.url === "/hang") {
      server.close();
      process.stdin.resume();
    }
    if (request.url === "/move") {
      server.close();
      listen(0);
    }
    if (api) return response.writeHead(200, { "content-type": "application/json" }).end("{}");
    const script = tag ? `<script src="http://127.0.0.1:${process.env.TABWIRE_PORT}/tabwire.js"></script>` : "";
    response.writeHead(200, { "content-type": "text/html", connection: "close", "x-pid": process.pid });
    response.end(`<!doctype html><head>${script}<title>Shop</title></head><h1>${process.cwd()}</h1>`);
  });
  server.listen(port, host, () => {
    const bold = `\x1b[1m${server.address().port}\x1b[22m`;
    if (api) console.log(`API listening on http://localhost:${bold}`);
    else if (!silent) console.log(`  \x1b[32m➜\x1b[39m  Local: \x1b[36mhttp://localhost:${bold}/\x1b[39m`);
  });
}

if (stubborn) process.on("SIGTERM", () => {});
if (backend) console.log(`Sending /api to ${backend}`);
if (detach) spawn(process.execPath, [import.meta.filename, "--stubborn"], { detached: true, stdio: "inherit" });
else listen(Number(port));
