// Why a request failed, and what the proxy adds to what a page can see.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { eventually, useWorld } from "../harness/index.mjs";
import { answer, NAVIGATION, send, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();
const redirect = (status, location, headers) => answer("", { location, ...headers }, status);
const TEXT = { "content-type": "text/plain" };
const COOKIES = ["sid=s3cr3t0123456789abcdef; Path=/; HttpOnly", "theme=dark; Expires=Fri, 01 Jan 2100 00:00:00 GMT"];
const site = await world.site({
  "/": `<button onclick="work()">Go</button><a href="/one">Loop</a>`,
  "/old": redirect(308, "/new"),
  "/see": redirect(303, "/new"),
  "/new": answer("broken", TEXT, 500),
  "/one": redirect(301, "/two"),
  "/two": redirect(301, "/one"),
  "/login": answer("{}", { "content-type": "application/json", "set-cookie": COOKIES }),
  "/crash": answer(
    `<!doctype html><title>ValueError at /crash</title><style>${"p { color: red }".repeat(50)}</style>
     <nav>Home</nav><main><h1>Bad total</h1><p>1 &lt; 2</p><script>track()</script></main>`,
    {},
    500,
  ),
  "/image": answer(Buffer.alloc(5000), { "content-type": "image/png" }),
  "/long": answer("é".repeat(50_000), TEXT),
  "/zipped": answer(gzipSync("z".repeat(70_000)), { ...TEXT, "content-encoding": "gzip" }),
  "/sink": (request, response) => request.resume().on("end", () => response.end()),
});
const proxy = await startProxy(agent, site.url);

const heard = [];
const cors = (headers, status) => (request, response) => {
  heard.push(`${request.method} ${request.url}`);
  answer("{}", headers(request), status)(request, response);
};
const api = await world.site({
  "/fixed": cors(() => ({ "access-control-allow-origin": site.url })),
  "/listed": cors(({ headers, method }) =>
    headers.origin === site.url && method !== "OPTIONS" ? { "access-control-allow-origin": site.url } : {},
  ),
  "/none": cors(() => ({})),
  "/any": cors(() => ({ "access-control-allow-origin": "*" })),
  "/guarded": cors(() => ({ "access-control-allow-origin": "*" }), 401),
});

async function open(t, url) {
  const page = await world.open(url);
  t.after(() => page.close());
  return page;
}

/** The reply to a click that makes this fetch, and catches its failure. */
async function clickFetching(page, url, options = {}) {
  const call = `fetch("${url}", ${JSON.stringify(options)})`;
  await page.addScriptTag({ content: `window.work = () => ${call}.then((it) => it.text()).catch(() => {})` });
  return (await agent.call("click", { selector: "button", timeout: 30_000 })).notes;
}

test("when an API allows the dev server's origin and not the proxy's, the reply says so", async (t) => {
  const page = await open(t, proxy.url);
  const cause = `CORS: ${api.url} allows the dev server's origin ${site.url}, but this tab is on Tabwire's proxy, ${proxy.url}`;
  heard.length = 0;
  const post = await clickFetching(page, `${api.url}/fixed`, { method: "POST", body: "once" });
  assert.ok(post.includes(cause), post);
  assert.deepEqual(
    heard.filter((line) => !line.startsWith("OPTIONS")),
    ["POST /fixed"],
  );
  assert.ok((await clickFetching(page, `${api.url}/listed`)).includes(cause));
  assert.ok((await agent.call("get_network_requests")).notes.includes(cause));
  assert.match(await clickFetching(page, `${site.url}/login`), /CORS: the URL names the dev server, .* relative URL/);
  assert.doesNotMatch(await clickFetching(page, `${api.url}/none`), /proxy/);
});

test("each kind of CORS refusal is told from a server that is down", async (t) => {
  const page = await open(t, site.url);
  const down = await world.site();
  down.close();
  for (const [url, options, cause] of [
    [`${api.url}/none`, {}, /CORS: \S+ is up, but sends no Access-Control-Allow-Origin for http:\/\/localhost/],
    [`${api.url}/any`, { credentials: "include" }, /CORS: .* credentials/],
    [`${api.url}/any`, { method: "DELETE" }, /CORS: .* the method DELETE/],
    [`${api.url}/any`, { headers: { "X-Team": "a" } }, /CORS: .* the header x-team/],
    [`${api.url}/guarded`, { method: "PUT" }, /CORS: .* preflight .* 401/],
    [`${down.url}/a`, {}, /^ {2}http:\/\/localhost:\d+ is down: .*refused/m],
    // An origin that the hub may not ask, so the page does.
    [`http://api.example:${api.port}/none`, {}, /api\.example:\d+ is up, so this is probably CORS/],
    [`http://api.example:${down.port}/none`, {}, /api\.example:\d+ cannot be reached from the browser/],
  ]) {
    assert.match(await clickFetching(page, url, options), cause);
  }
});

test("a redirect that leads to a 500 is one failure", async (t) => {
  const page = await open(t, proxy.url);
  for (const path of ["/old", "/see"]) {
    const notes = await clickFetching(page, path, { method: "POST" });
    assert.deepEqual(notes.match(/^.* 500/gm), [`POST ${path} → /new 500`]);
  }
  assert.equal((await agent.json("get_network_requests")).filter(({ status }) => status === 500).length, 2);
});

test("a redirect loop ends in a connected page that names it", async (t) => {
  const page = await open(t, proxy.url);
  assert.match(
    await clickFetching(page, "/one?fetched", { cache: "no-store" }),
    /redirect loop: \/one → \/two → \/one/,
  );
  const { notes } = await agent.call("click", { selector: "a", timeout: 30_000 });
  assert.match(notes, /failed: "redirect loop: \/one → \/two → \/one"/);
  assert.match(notes, /navigated to .* "localhost:\d+ redirects in a loop"/);
  assert.match((await agent.call("snapshot")).text, /\/one → \/two → \/one/);
});

test("a cookie that a response sets is told by its name and attributes", async (t) => {
  const page = await open(t, proxy.url);
  const notes = await clickFetching(page, "/login", { method: "POST" });
  const told = "POST /login 200 sets cookies sid (Path=/; HttpOnly), theme (Expires=Fri, 01 Jan 2100 00:00:00 GMT)";
  assert.ok(notes.includes(told), notes);
  const [login, ...others] = await agent.json("get_network_requests", { filter: "POST" });
  assert.match(login.responseHeaders["set-cookie"], /^sid=\[redacted\S+; Path=\/; HttpOnly, theme=dark/);
  assert.deepEqual(others, []);
  await clickFetching(page, "/new?with-cookie");
  const [failed] = await agent.json("get_network_requests", { filter: "with-cookie" });
  assert.match(failed.requestHeaders.cookie, /sid=\[redacted/);
});

test("through the proxy, an EventSource that fails has its status and body, once", async (t) => {
  const page = await open(t, proxy.url);
  await page.addScriptTag({ content: 'window.work = () => new EventSource("/new?stream")' });
  const { notes } = await agent.call("click", { selector: "button", timeout: 30_000 });
  assert.equal(notes.match(/^GET \/new/gm).length, 1, notes);
  assert.match(notes, /^GET \/new\?stream 500 .*\n {2}got {2}"broken"/m);
});

test("an HTML error page is shown as its title and main text", async (t) => {
  const notes = await clickFetching(await open(t, site.url), "/crash");
  const page = 'page "ValueError at /crash": "Bad total 1 < 2"';
  assert.ok(notes.includes(`got  ${page}`), notes);
  assert.ok((await agent.call("get_timeline", { match: "/crash" })).text.includes(`got ${page}`));
});

test("Refresh and HX-Location keep the browser on the proxy", async () => {
  const next = `${site.url}/next`;
  site.routes["/onward"] = answer("", { refresh: `0; url=${next}`, "hx-location": JSON.stringify({ path: next }) });
  const { headers } = await send(`${proxy.url}/onward`, { headers: NAVIGATION });
  assert.deepEqual(
    [headers.refresh, headers["hx-location"]],
    [`0; url=${proxy.url}/next`, `{"path":"${proxy.url}/next"}`],
  );
});

test("a HAR gives the size of a binary, cut or compressed body", async (t) => {
  const page = await open(t, site.url);
  await page.evaluate(async () => {
    for (const path of ["/image", "/long", "/zipped"]) await (await fetch(`${path}?sized`)).arrayBuffer();
    const xhr = new XMLHttpRequest();
    xhr.open("POST", "/long?sized");
    xhr.send("é".repeat(20_000));
    await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
  });
  await send(`${proxy.url}/image?sized`, { method: "PUT", body: Buffer.alloc(9) });
  await eventually(async () => {
    const { path } = await agent.json("get_timeline", { export: "har", match: "sized" });
    const { entries } = JSON.parse(readFileSync(path, "utf8")).log;
    assert.deepEqual(
      entries.map(({ request, response }) => `${request.bodySize} ${response.content.size}`),
      ["0 5000", "0 100000", "0 70000", "40000 100000", "9 5000"],
    );
  });
});

test("with the hub stopped, the page keeps only the start of each body", async (t) => {
  const own = await useWorld(t);
  const first = await own.agent();
  const page = await own.page("", { routes: { "/sink": site.routes["/sink"] } });
  await first.close();
  await own.cli(["stop"]);
  const debug = await page.context().newCDPSession(page);
  const heap = async () => {
    await debug.send("HeapProfiler.collectGarbage");
    return (await debug.send("Runtime.getHeapUsage")).usedSize;
  };
  const before = await heap();
  await page.evaluate(async () => {
    for (let n = 0; n < 40; n++)
      await fetch("/sink", { method: "POST", body: JSON.stringify(`${n} `.repeat(200_000)) });
  });
  const growth = (await heap()) - before;
  t.diagnostic(`the heap grew by ${growth} bytes`);
  assert.ok(growth < 3e6);
});
