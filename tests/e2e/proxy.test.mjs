// The proxy as an HTTP client sees it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import zlib from "node:zlib";
import { WebSocket, WebSocketServer } from "ws";
import { lineMatching, useWorld } from "../harness/index.mjs";
import { answer, NAVIGATION, openRequest, PROXY_TAG, send, startProxy } from "../harness/proxy.mjs";
import { dial } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const HTML = "<!doctype html><html><head><title>é</title></head><body>text</body></html>";
const INJECTED = HTML.replace("<head>", `<head>${PROXY_TAG}`);
const echoHeaders = (request, response) => response.end(JSON.stringify(request.headers));
const site = await world.site({ "/": answer(HTML), "/headers": echoHeaders });
const { url } = await startProxy(agent, site.url);
const { port, host } = new URL(url);

let routeCount = 0;
/** The proxy's URL for a new route of the site. */
function route(handler) {
  site.routes[`/${++routeCount}`] = handler;
  return `${url}/${routeCount}`;
}

test("a document gets the script, whoever navigates; what a script fetches does not", async () => {
  const referer = `${url}/`;
  for (const [headers, expected] of [
    [NAVIGATION, INJECTED],
    [{ "sec-fetch-dest": "iframe", referer }, INJECTED],
    [{ "sec-fetch-dest": "empty", "upgrade-insecure-requests": "1" }, INJECTED],
    [{}, INJECTED],
    [{ "sec-fetch-dest": "empty" }, HTML],
    [{ referer, accept: "text/html" }, HTML],
  ]) {
    const response = await send(url, { headers });
    assert.equal(response.text, expected, JSON.stringify(headers));
    assert.match(response.headers.vary, /Sec-Fetch-Dest/);
  }
  assert.equal((await send(route(answer(HTML, { "content-type": "TEXT/HTML" }, 500)))).text, INJECTED);
});

test("other types, downloads, ranges and unknown encodings keep their bytes and headers", async () => {
  for (const [headers, status] of [
    [{ "content-type": "text/plain" }, 200],
    [{ "content-type": "application/xhtml+xml" }, 200],
    [{ "content-disposition": "attachment; filename=a.html" }, 200],
    [{ "content-range": "bytes 0-74/900" }, 206],
    [{ "content-encoding": "novel" }, 200],
  ]) {
    const kept = { etag: '"a"', "content-length": String(Buffer.byteLength(HTML)), ...headers };
    const response = await send(route(answer(HTML, kept, status)), { headers: NAVIGATION });
    assert.deepEqual([response.status, response.text], [status, HTML]);
    assert.deepEqual({ ...response.headers, ...kept }, { ...response.headers });
  }
});

test("a 304 never revives a copy without the script, and still serves everything else", async () => {
  const cached = route((request, response) => {
    if (request.headers["if-none-match"] === '"a"') response.writeHead(304).end();
    else answer(HTML, { etag: '"a"', "content-length": Buffer.byteLength(HTML) })(request, response);
  });
  const document = await send(cached, { headers: { ...NAVIGATION, "if-none-match": '"a"' } });
  assert.deepEqual([document.text, document.headers.etag], [INJECTED, undefined]);
  assert.equal((await send(cached, { headers: { "sec-fetch-dest": "empty", "if-none-match": '"a"' } })).status, 304);
  const head = await send(cached, { method: "HEAD", headers: NAVIGATION });
  assert.deepEqual([head.status, head.text, head.headers["content-length"]], [200, "", undefined]);
});

test("streamed HTML, compressed or not, and events arrive while the server holds them open", async () => {
  for (const [headers, compress, expected] of [
    [{}, undefined, `${PROXY_TAG}<p>first`],
    [{ "content-encoding": "gzip" }, zlib.createGzip, `${PROXY_TAG}<p>first`],
    [{ "content-encoding": "br" }, zlib.createBrotliCompress, `${PROXY_TAG}<p>first`],
    [{ "content-type": "text/event-stream" }, undefined, "<p>first"],
  ]) {
    let closed;
    const held = route((_, response) => {
      closed = once(response, "close");
      response.writeHead(200, { "content-type": "text/html", ...headers });
      const stream = compress?.() ?? response;
      if (compress) stream.pipe(response);
      stream.write("<p>first", () => stream.flush?.());
    });
    const response = await openRequest(held, { headers: NAVIGATION });
    assert.equal((await lineMatching(response, /.*first/))[0], expected);
    response.destroy();
    await closed;
  }
});

test("a response that breaks off is not passed on as whole", async () => {
  const broken = route((_, response) => {
    response.writeHead(200, { "content-type": "text/html" }).write("<p>half", () => response.destroy());
  });
  await assert.rejects(send(broken), { code: "ECONNRESET" });
});

test("uploads, downloads, cookies and odd URLs pass as they are", async () => {
  const body = randomBytes(3 << 20);
  const cookies = ["a=1; Path=/; HttpOnly", "b=é; Domain=localhost"];
  const echo = route(async (request, response) => {
    const seen = { "x-url": request.url, "x-cookie": request.headers.cookie };
    response.writeHead(201, { "set-cookie": cookies, ...seen }).end(await buffer(request));
  });
  const path = `${new URL(echo).pathname}?a[]=%zz&b={c}|^\`//..`;
  for (const framing of [{}, { "transfer-encoding": "chunked" }, { expect: "100-continue" }]) {
    const { status, headers, bytes } = await send(echo, {
      method: "PUT",
      path,
      body,
      headers: { cookie: "c=3", ...framing },
    });
    assert.deepEqual(
      [status, headers["set-cookie"], headers["x-cookie"], headers["x-url"]],
      [201, cookies, "c=3", path],
    );
    assert.ok(bytes.equals(body));
  }
});

test("the server sees the browser's own headers, a foreign Origin included", async () => {
  const headers = { origin: "https://foreign.example", "sec-fetch-dest": "empty", "accept-encoding": "br" };
  assert.deepEqual(JSON.parse((await send(`${url}/headers`, { headers })).text), { host, ...headers });
});

test("redirects to the target stay on the proxy", async () => {
  for (const [location, expected] of [
    [`${site.url}/a?b#c`, `${url}/a?b#c`],
    ["https://login.example/?back=1", "https://login.example/?back=1"],
  ]) {
    assert.equal((await send(route(answer("", { location }, 302)))).headers.location, expected);
  }
});

test("a server that listens on ::1 alone gets pages and WebSockets, with query and subprotocol", async (t) => {
  const six = await world.site({ "/": answer(HTML) }, { host: "::1" });
  new WebSocketServer({ server: six.server }).on("connection", (socket, request) => {
    socket.on("message", (data) => socket.send(`${request.url} ${data}`));
  });
  const proxy = await startProxy(agent, six.url);
  assert.equal((await send(proxy.url)).text, INJECTED);
  assert.equal((await send(proxy.url, { host: "::1" })).text, INJECTED);
  const socket = new WebSocket(`ws://${proxy.listen_addr}/?token=a`, "vite-hmr");
  t.after(() => socket.terminate());
  await once(socket, "open");
  socket.send("hello");
  assert.deepEqual([socket.protocol, String((await once(socket, "message"))[0])], ["vite-hmr", "/?token=a hello"]);
  await Promise.all([once(socket, "close"), agent.call("proxy", { action: "stop", target: proxy.id })]);
});

test("a foreign Host is refused on every route, and never reaches the target", async () => {
  let reached = 0;
  const counted = new URL(route((_, response) => response.end(String(++reached)))).pathname;
  const upgrade = { connection: "upgrade", upgrade: "websocket" };
  for (const path of [
    counted,
    "/__devtool_metrics",
    "/__devtool_metrics/tabwire.js",
    "/__devtool_metrics/tabwire/target",
  ]) {
    for (const name of ["foreign.example", "localhost.foreign.example", "eviltest", "foreign.example@localhost"]) {
      for (const extra of [{}, upgrade]) {
        assert.equal((await send(url + path, { headers: { host: `${name}:${port}`, ...extra } })).status, 403);
      }
    }
  }
  for (const name of ["LOCALHOST", "127.0.0.1", "[::1]", "app.test"]) {
    await send(url + counted, { headers: { host: `${name}:${port}` } });
  }
  assert.equal(reached, 4);
});

test("only the proxy's own pages may use its WebSocket and beacon", async () => {
  const connect = (origin) => dial(world, { port: `${port}/__devtool_metrics`, origin, headers: { host } });
  for (const origin of ["https://foreign.example", "http://localhost:1", "null", null]) {
    await assert.rejects(connect(origin), /403/);
    const headers = origin ? { origin } : {};
    assert.equal((await send(`${url}/__devtool_metrics/tabwire/beacon`, { method: "POST", headers })).status, 403);
  }
  await connect(url);
});

test("the reserved path shadows the target's route, and no other", async () => {
  site.routes["/__devtool_metrics/a"] = site.routes["/__devtool_metrics_a"] = answer("app", { "content-type": "a/b" });
  assert.equal((await send(`${url}/__devtool_metrics/a`)).status, 404);
  assert.equal((await send(`${url}/__devtool_metrics_a`)).text, "app");
});
