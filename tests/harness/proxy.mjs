// Requests as a browser sends them, with their answers byte for byte.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";

export const PROXY_TAG = '<script src="/__devtool_metrics/tabwire.js"></script>';
export const NAVIGATION = { "sec-fetch-dest": "document", "upgrade-insecure-requests": "1" };

/** Resolves once the response has begun. Every host name leads to this machine. */
export async function openRequest(url, { body, ...options } = {}) {
  const { protocol, host, port, pathname, search } = new URL(url);
  const where = { host: "127.0.0.1", port, path: pathname + search, servername: "localhost", agent: false };
  const request = (protocol === "https:" ? https : http).request({
    ...where,
    ...options,
    headers: { host, ...options.headers },
  });
  return (await once(request.end(body), "response"))[0];
}

export async function send(url, options) {
  const response = await openRequest(url, options);
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
}

/** A route that answers with these headers and this body, by default as HTML. */
export const answer =
  (body, headers = {}, status = 200) =>
  (_, response) =>
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers }).end(body);

export const startProxy = (agent, target, options) => agent.json("proxy", { action: "start", target, ...options });

/** A page that has connected, with its `problems` (errors and warnings) and the URLs of its `sockets` from the very start. */
export async function openWatched(t, world, url, options) {
  const page = await (await world.browser()).newPage(options);
  t.after(() => page.close());
  const [problems, sockets] = [[], []];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    // Chromium asks every site for an icon, and logs its absence.
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (["error", "warning"].includes(message.type()) && !isIcon) problems.push(message.text());
  });
  await page.goto(url, { waitUntil: "commit" });
  await world.turnTo((await world.tabAt(url)).id);
  return Object.assign(page, { problems, sockets });
}
