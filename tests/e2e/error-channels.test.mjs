// Failures that reach neither the console nor the status of a fetch.
import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { eventually, useWorld } from "../harness/index.mjs";
import { answer } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();
const json = (body, status) => answer(JSON.stringify(body), { "content-type": "application/json" }, status);
const refused = { message: "Out of stock", path: ["order"] };
const rows = Array(2000).fill({ name: "a row of the answer" });
const site = await world.site({
  "/": `<button onclick="work()">Go</button>`,
  "/graphql": json({ data: null, errors: [refused] }),
  "/batch": json([{ data: { cart: 1 } }, { errors: [refused] }]),
  "/long": json({ data: { rows }, errors: [refused] }),
  "/trpc/cart.get,cart.add": json(
    [{ result: { data: rows } }, { error: { ...refused, code: -32603, data: { httpStatus: 500, path: "cart.add" } } }],
    207,
  ),
  "/rpc": json({ jsonrpc: "2.0", id: 1, error: { code: -32000, ...refused } }),
  "/unknown/graphql": json({ errors: [{ message: "PersistedQueryNotFound" }] }, 404),
  "/lint": json({ errors: [refused] }),
  "/500": answer("broken", { "content-type": "text/plain" }, 500),
  "/reset": (request) => request.socket.destroy(),
  "/reset.js": (request) => request.socket.destroy(),
  "/half": (request, response) => response.writeHead(200).write("the start", () => request.socket.end()),
  "/never": () => {},
  "/events": (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("data: hi\n\n"),
  "/fallback.js": answer("<!doctype html>"),
  "/outer.js": 'import "./inner.js";',
  "/throws.js": "\nnull.total;",
  "/uninstallable.js": 'addEventListener("install", (event) => event.waitUntil(Promise.reject()))',
  "/early": `<!doctype html><script>const xhr = new XMLHttpRequest(); xhr.open("GET", "/500", false); xhr.send();</script>
    ${world.scriptTag()}`,
  "/policy": answer(`<!doctype html>${world.scriptTag()}`, { "permissions-policy": "geolocation=()" }),
});
new WebSocketServer({ server: site.server, path: "/live" }).on("connection", (socket) =>
  socket.on("message", (text) => {
    if (String(text) === "crash") socket.close(1011, "no database");
    else socket.send(JSON.stringify({ id: "1", type: "error", payload: [{ ...refused, locations: [] }] }));
  }),
);

async function open(t, path = "/") {
  const page = await world.open(site.url + path);
  t.after(() => page.close());
  return page;
}

/** The reply to a click that runs `work`. */
async function clickRunning(page, work) {
  await page.addScriptTag({ content: `window.work = ${work}` });
  return (await agent.call("click", { selector: "button", timeout: 30_000 })).notes;
}

const timeline = async (...types) => {
  const [lines] = (await agent.call("get_timeline", { types })).blocks;
  return lines.replace(/^\+\d+ | \d+ms| {2}from .*/gm, "").replaceAll(`//localhost:${site.port}`, "");
};
const errorCount = async (page) => (await world.status()).tabs.find(({ id }) => id === page.tab).errors;
const shows = (types, expected) => eventually(async () => assert.match(await timeline(...types), expected));

test("errors in the body of a 200 are a failure, with their operation", async (t) => {
  const page = await open(t);
  const post = (path, body) => `() => fetch("${path}", { method: "POST", body: '${JSON.stringify(body)}' })`;
  const order = { query: "mutation Order($id: ID) { order(id: $id) }", variables: { id: 7 } };
  const single = await clickRunning(page, post("/graphql", order));
  assert.match(single, /^POST \/graphql 200 failed: Order "Out of stock".*\n {2}sent \{"variables":\{"id":7\}\}$/m);

  const byXhr = `() => { const xhr = new XMLHttpRequest(); xhr.open("POST", "/long"); xhr.responseType = "json";
    xhr.send('${JSON.stringify(order)}'); }`;
  for (const [work, operation] of [
    [post("/batch", [{ query: "query Cart { cart }" }, order]), "Order"],
    [post("/long", order), "Order"],
    [byXhr, "Order"],
    [`() => fetch('/long?operationName=Kept&extensions={"persistedQuery":{}}')`, "Kept"],
    [`() => fetch("/trpc/cart.get,cart.add?batch=1")`, "cart.add"],
    [post("/rpc", { jsonrpc: "2.0", id: 1, method: "reserve" }), "reserve"],
  ]) {
    assert.match(await clickRunning(page, work), RegExp(` 20\\d failed: ${operation} "Out of stock"`), work);
  }
  assert.match(await clickRunning(page, post("/lint", { file: "a.js" })), /^POST \/lint 200$/m);
  assert.match(await clickRunning(page, post("/unknown/graphql", {})), / 404 \(persisted query unknown/);
  assert.equal(await errorCount(page), 7);
  assert.match(await timeline("http"), /^http POST \/rpc 200 reserve "Out of stock"$/m);
  const [request] = await agent.json("get_network_requests", { filter: "/batch" });
  assert.deepEqual(request.errors, [{ operation: "Order", message: "Out of stock" }]);
});

test("an EventSource is a request: one that fails is reported, and an open one holds no click up", async (t) => {
  const page = await open(t);
  assert.match(await clickRunning(page, `() => new EventSource("/500")`), /^GET \/500 .*failed: "the EventSource/m);
  assert.doesNotMatch(await clickRunning(page, `() => { window.source = new EventSource("/events"); }`), /pending/);
  await eventually(async () => {
    const [{ status, responseBody }] = await agent.json("get_network_requests", { filter: "/events" });
    assert.deepEqual([status, responseBody], [200, "data: hi\n\n"]);
  });
  await page.evaluate(() => window.source.close());
  await shows(["http"], /^http GET \/events 200$/m);
  assert.equal(await errorCount(page), 1);
});

test("a beacon is a request, with its status or the browser's refusal", async (t) => {
  const page = await open(t);
  assert.match(await clickRunning(page, `() => navigator.sendBeacon("/500", "seen")`), /POST \/500 500.*\n.*"seen"/);
  assert.match(await clickRunning(page, `() => navigator.sendBeacon("/reset")`), /POST \/reset failed/);
  assert.match(await clickRunning(page, `() => navigator.sendBeacon("/", "x".repeat(1e5))`), /refused the beacon/);
});

test("a body that breaks off and an app's own time-out are failures, and a page's leaving is none", async (t) => {
  const page = await open(t);
  const half = await clickRunning(page, `() => fetch("/half").then((response) => response.text()).catch(() => {})`);
  assert.match(half, /GET \/half 200 failed: "the response broke off/);
  const giveUp = (reason) =>
    `() => { const stop = new AbortController(); fetch("/never", stop).catch(() => {}); stop.abort(${reason}); }`;
  assert.match(await clickRunning(page, giveUp('new Error("Timed out")')), /GET \/never failed: "Error: Timed out"/);
  assert.match(await clickRunning(page, giveUp("")), /^GET \/never aborted$/m);
  await page.evaluate(() => void fetch("/never?left").catch(() => {}));
  await page.reload();
  await shows(["http"], /^http GET \/never\?left "aborted"$/m);
  await page.evaluate(() => void fetch("/never?gone").catch(() => {}));
  await page.goto(`${site.url}/?next`);
  await shows(["http"], /^http GET \/never\?gone "aborted"$/m);
  assert.equal(await errorCount(page), 2);
});

test("a file that fails to load is reported once, also when it has no element and the app catches that", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    const failure = (target) => new Promise((resolve) => target.addEventListener("error", resolve));
    await Promise.allSettled(["/outer.js", "/fallback.js", "/reset.js"].map((url) => import(url)));
    await failure(Object.assign(new Image(), { src: "/detached.png" }));
    await failure(new Worker("/no-worker.js"));
    document.body.insertAdjacentHTML("beforeend", '<iframe src="/500"></iframe><img src="/attached.png">');
  });
  const expected = [
    "<iframe> http:/500",
    "<img> http:/attached.png",
    "<img> http:/detached.png",
    "<script> http:/fallback.js",
    "<script> http:/inner.js",
    "<script> http:/reset.js",
    "http:/no-worker.js",
  ];
  await eventually(async () => {
    const failed = Array.from(
      (await timeline("error")).matchAll(/Failed to load (?:\w+ )?(.*?)( \(|")/g),
      (it) => it[1],
    );
    assert.deepEqual(failed.sort(), expected);
  });
});

test("a request that failed before the script ran is reported", async (t) => {
  await open(t, "/early");
  await shows(["error"], /^error resource "Failed to load XHR http:\/500 \(500\)"$/);
});

test("a worker's error is reported once, and so is a service worker that does not start", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await new Promise((resolve) => new Worker("/throws.js").addEventListener("error", resolve));
    await new Promise((resolve) => {
      new Worker("/throws.js").onerror = (event) => resolve(event.preventDefault());
    });
    await navigator.serviceWorker.register("/no-sw.js").catch(() => {});
    await navigator.serviceWorker.register("/uninstallable.js");
  });
  await shows(["error"], /uninstallable\.js failed to install/);
  const errors = await timeline("error");
  assert.equal(errors.match(/reading 'total'/g).length, 2, errors);
  assert.match(errors, /^error worker "TypeError: Failed to register a ServiceWorker.*no-sw\.js/m);
});

test("a WebSocket that cannot connect, crashes or brings an error has failed; one that the app closes has not", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    const use = (path, work) =>
      new Promise((resolve) => {
        const socket = Object.assign(new WebSocket(`ws://${location.host}${path}`), { onclose: resolve });
        work?.(socket);
      });
    await use("/live", (socket) => socket.close());
    await use("/nowhere");
    await use("/live", (socket) => {
      socket.onopen = () => socket.send("subscribe");
      socket.onmessage = () => socket.send("crash");
    });
  });
  const errors = (await timeline("error")).split("\n");
  assert.deepEqual(
    errors.map((line) => line.replace(/ \{.*/, "")),
    [
      'websocket warn "closed ws:/nowhere 1006"',
      'websocket error "received ws:/live',
      'websocket warn "closed ws:/live 1011 no database"',
    ],
  );
  // The request keeps the click's report open until the socket has closed.
  const work = `() => { const stop = new AbortController(); fetch("/never", stop).catch(() => {});
    new WebSocket("ws://" + location.host + "/nowhere").onclose = () => stop.abort(); }`;
  assert.match(await clickRunning(page, work), /^websocket ws:\S+\/nowhere could not connect$/m);
});

test("what the browser reports of a policy is an error", async (t) => {
  const page = await open(t, "/policy");
  await page.addScriptTag({ content: "navigator.geolocation.getCurrentPosition(() => {})" });
  await shows(["error"], /^error report "permissions-policy-violation: .*eolocation/);
});

test("a runaway recursion whose catch logs is recorded, and so is all that follows", async (t) => {
  const page = await open(t);
  const printed = [];
  page.on("console", (message) => printed.push(message.text()));
  const work = `() => { (function deeper() { try { deeper(); } catch (error) { console.error(error); } })(); }`;
  assert.match(await clickRunning(page, work), /^error "RangeError: Maximum call stack size exceeded"/m);
  await page.evaluate(() => console.log("still here"));
  await eventually(() => printed.includes("still here"));
  assert.equal(await timeline("console"), 'console "still here"');
  assert.doesNotMatch(await timeline("error"), /Unreadable/);
});
