import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const streams = Object.assign(new EventEmitter(), { open: new Set() });
const site = await world.site({
  "/": "",
  "/bare": "<!doctype html><title>No script</title>",
  "/echo": async (request, response) => {
    const { method, headers } = request;
    const status = Number(new URL(request.url, site.url).searchParams.get("status") ?? 200);
    const seen = { method, type: headers["content-type"], length: headers["content-length"], mine: headers["x-mine"] };
    response.writeHead(status, { "content-type": "application/json", "x-reply": "yes" });
    response.end(JSON.stringify({ ...seen, body: await text(request) }));
  },
  "/endless": (_, response) => {
    response
      .writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" })
      .write("data: first\n\n");
    streams.open.add(response);
    response.on("close", () => streams.open.delete(response) && streams.open.size === 0 && streams.emit("all closed"));
  },
  "/never": () => {},
  "/reset": (request) => request.socket.destroy(),
  "/image": (_, response) =>
    response.writeHead(200, { "content-type": "image/png", "content-length": 3 }).end("\0\0\0"),
  "/large": (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end("x😀 ".repeat(2048)),
});

async function open(t) {
  const page = await world.open(site.url);
  t.after(() => page.close());
  return page;
}

/** The requests, once all have ended. */
const ended = (args) =>
  eventually(async () => {
    const requests = await agent.json("get_network_requests", args);
    return requests.every((request) => request.duration !== null) && requests;
  });

/** Runs `work` with and without the script, and returns what both gave. */
async function asWithoutTabwire(t, work) {
  const bare = await world.visit(`${site.url}/bare`);
  // As a script of the page: the browser treats a driver's code as another origin's.
  const run = async (page) => {
    await page.addScriptTag({ content: `window.result = (${work})()` });
    return page.evaluate(() => window.result);
  };
  const expected = await run(bare).finally(() => bare.close());
  assert.deepEqual(await run(await open(t)), expected);
  return expected;
}

test("fetch and XHR are recorded with every field, and can be filtered", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await fetch("/echo?status=422", { method: "post", headers: { "X-Mine": "f" }, body: "by fetch" });
    for (const start = Date.now(); Date.now() === start; );
    const xhr = new XMLHttpRequest();
    xhr.open("PUT", "/echo");
    xhr.responseType = "json";
    xhr.setRequestHeader("X-Mine", "x");
    xhr.send(new URLSearchParams({ by: "xhr" }));
    await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
    const form = new FormData();
    form.append("title", "Hi");
    form.append("file", new File(["abc"], "a.txt", { type: "text/plain" }));
    await fetch("/image", { method: "PATCH", body: form });
    await fetch("/reset").catch(() => {});
  });
  const [fetched, sent, image, reset] = await ended();
  const { ts, duration, responseHeaders, responseBody, ...rest } = fetched;
  assert.deepEqual(rest, {
    method: "POST",
    url: `${site.url}/echo?status=422`,
    status: 422,
    requestHeaders: { "x-mine": "f" },
    requestBody: "by fetch",
  });
  assert.ok(ts > 1e12 && duration > 0);
  assert.deepEqual([responseHeaders["x-reply"], JSON.parse(responseBody).body], ["yes", "by fetch"]);
  assert.deepEqual(
    [
      sent.status,
      sent.requestHeaders,
      sent.requestBody,
      sent.responseHeaders["x-reply"],
      JSON.parse(sent.responseBody).body,
    ],
    [200, { "x-mine": "x" }, "by=xhr", "yes", "by=xhr"],
  );
  assert.equal(
    image.requestBody,
    '[form data] {"title":"Hi","file":{"File":{"name":"a.txt","type":"text/plain","size":3}}}',
  );
  assert.equal(image.responseBody, "[binary image/png, 3 bytes]");
  assert.deepEqual([reset.status, reset.error], [null, "TypeError: Failed to fetch"]);

  const methods = async (args) => (await ended(args)).map((request) => request.method);
  assert.deepEqual(await methods({ filter: "/ECHO" }), ["POST", "PUT"]);
  assert.deepEqual(await methods({ filter: "put" }), ["PUT"]);
  assert.deepEqual(await methods({ since: sent.ts }), ["PUT", "PATCH", "GET"]);
});

test("the caller is found through a client's promise chain", async (t) => {
  const routes = {
    "/node_modules/client.js": `window.get = async (url) => await Promise.resolve(url).then((url) => fetch(url))`,
    "/app.js": `async function load() {\n  await get("/missing");\n}\nload();`,
  };
  await world.page(`<script src="/node_modules/client.js"></script><script src="/app.js"></script>`, { t, routes });
  await ended();
  assert.match((await agent.call("get_network_requests")).notes, /^GET \/missing from app\.js:2 /);
});

test("a prebuilt Request reaches the server as it would, and its body is recorded", async (t) => {
  const seen = await asWithoutTabwire(t, async () => {
    const build = (body) => new Request("/echo", { method: "POST", body, headers: { "x-mine": "built" } });
    const calls = [
      [build("alone")],
      [build("with options"), { headers: [["x-mine", "given"]] }],
      [build("replaced"), { body: "replacement" }],
      ["/echo", { method: "POST", body: new Blob(['{"a":1}'], { type: "application/json" }) }],
    ];
    const answers = [];
    for (const call of calls) answers.push({ ...(await (await fetch(...call)).json()), used: call[0].bodyUsed });
    return answers;
  });
  const bodies = ["alone", "with options", "replacement", '{"a":1}'];
  assert.deepEqual(
    seen.map((answer) => answer.body),
    bodies,
  );
  const recorded = (await ended()).map(({ requestBody, requestHeaders }) => [requestBody, requestHeaders["x-mine"]]);
  assert.deepEqual(
    recorded,
    seen.map(({ body, mine }) => [body, mine]),
  );
});

test("six endless streams arrive at once, and close however the app cancels them", async (t) => {
  const page = await open(t);
  const chunks = await page.evaluate(async () => {
    const ways = [
      (body) => body,
      (body) => body.pipeThrough(new TransformStream()),
      (body) => {
        const [kept, other] = body.tee();
        other.cancel();
        return kept;
      },
    ];
    const open = async (way) => way((await fetch("/endless")).body).getReader();
    window.readers = await Promise.all([...ways, ...ways].map(open));
    return Promise.all(window.readers.map(async (reader) => new TextDecoder().decode((await reader.read()).value)));
  });
  assert.deepEqual(chunks, Array(6).fill("data: first\n\n"));
  const pending = (await agent.json("get_network_requests")).filter((request) => request.duration === null);
  assert.deepEqual([pending[0].status, pending[0].responseBody], [200, "data: first\n\n"]);

  // With timers stopped, only the cancelling itself can close them.
  const debug = await page.context().newCDPSession(page);
  await debug.send("Emulation.setVirtualTimePolicy", { policy: "pause" });
  const closed = once(streams, "all closed");
  await page.evaluate(() => void window.readers.map((reader) => reader.cancel()));
  await closed;
  await debug.send("Emulation.setVirtualTimePolicy", { policy: "advance" });
  assert.equal(await page.evaluate(async () => (await fetch("/echo")).status), 200);
});

test("a caught abort is no unhandled rejection, and an ignored failure is exactly one", async (t) => {
  const unhandled = await asWithoutTabwire(t, async () => {
    const reasons = [];
    const last = new Promise((resolve) =>
      addEventListener("unhandledrejection", ({ reason }) => {
        reasons.push(String(reason), reason.stack?.includes("tabwire"));
        if (reason === "last") resolve();
        else Promise.reject("last");
      }),
    );
    const controller = new AbortController();
    const body = (await fetch("/endless", { signal: controller.signal })).text();
    const early = fetch("/never", { signal: controller.signal });
    controller.abort();
    await Promise.allSettled([body, early]);
    fetch("/reset");
    await last;
    return reasons;
  });
  assert.deepEqual(unhandled, ["TypeError: Failed to fetch", false, "last", undefined]);
  const outcomes = (await ended()).map(({ status, error }) => status ?? error);
  assert.deepEqual(outcomes, [200, "aborted", "TypeError: Failed to fetch"]);
});

test("the browser's classes and functions look and behave as they do without the script", async (t) => {
  const { constants, subclasses } = await asWithoutTabwire(t, async () => {
    class MyRequest extends XMLHttpRequest {}
    class MySocket extends WebSocket {}
    const [request, socket] = [new MyRequest(), new MySocket(`ws://${location.host}/reset`)];
    request.open("GET", "/echo", false);
    request.send();
    const thrown = (work) => Promise.resolve().then(work).catch(String);
    const response = await fetch("/echo");
    return {
      constants: [XMLHttpRequest.DONE, WebSocket.OPEN, socket.CLOSED],
      subclasses: [request instanceof MyRequest, socket instanceof MySocket, socket instanceof WebSocket],
      identities: [WebSocket.prototype.constructor === WebSocket, Object.keys(request), Object.keys(socket)],
      functions: [fetch, WebSocket, request.send, console.log, history.pushState].map((it) => [
        it.name,
        it.length,
        `${it}`.includes("[native code]"),
      ]),
      response: [request.status, response.bodyUsed, response.body.locked, response.type, Error.stackTraceLimit],
      errors: await Promise.all(
        [
          () => request.send(),
          () => fetch(),
          () => fetch("http://["),
          () => WebSocket("ws://a.test"),
          () => request.open("no good", "/"),
        ].map(thrown),
      ),
    };
  });
  assert.deepEqual(
    [constants, subclasses],
    [
      [4, 1, 3],
      [true, true, true],
    ],
  );
});

test("an XHR that is reused, aborted, timed out or broken is recorded each time", async (t) => {
  await (await open(t)).evaluate(async () => {
    const xhr = new XMLHttpRequest();
    const get = (url) => {
      xhr.open("GET", url);
      xhr.send();
    };
    const next = (type) => new Promise((resolve) => xhr.addEventListener(type, resolve, { once: true }));
    xhr.onreadystatechange = () => xhr.readyState === 4 && xhr.status === 201 && get("/reset");
    get("/echo?status=201");
    await next("error");
    get("/never");
    xhr.abort();
    xhr.timeout = 1;
    get("/never");
    await next("timeout");
  });
  const outcomes = (await ended()).map(({ status, error }) => status ?? error);
  assert.deepEqual(outcomes, [201, "network error", "aborted", "timed out"]);
});

test("a 500 outlives 1,000 bodies of 12 KB, and the reply gives the total and the way to the rest", async (t) => {
  await (await open(t)).evaluate(async () => {
    await fetch("/echo?status=500");
    const lane = async (_, first) => {
      for (let n = first; n < 1005; n += 5) await (await fetch(`/large?${n}`)).text();
    };
    await Promise.all(Array.from({ length: 5 }, lane));
  });
  await ended();
  const reply = await agent.call("get_network_requests");
  assert.ok(Buffer.byteLength(reply.text) <= 24_000);
  assert.deepEqual([reply.json[0].status, reply.json[1].status], [500, 200]);
  assert.match(reply.json[1].responseBody, /^(x😀 )+x?😀? ?…\[truncated from 6144\]$/u);
  assert.match(reply.notes, /5 older requests were dropped/);
  const offset = Number(reply.blocks.at(-1).match(/of 1001 entries; offset=(\d+) /)[1]);
  const urls = [...reply.json, ...(await agent.json("get_network_requests", { offset }))].map((request) => request.url);
  assert.equal(new Set(urls).size, urls.length);
  assert.ok(urls.length > offset);
});

test("a request with a 2 MB URL, and one too large for a reply, are cut to fit", async (t) => {
  await (await open(t)).evaluate(async () => {
    await fetch(`/echo?${"a=1&".repeat(5e5)}`).catch(() => {});
    await fetch("/echo?quotes", { method: "POST", body: '"'.repeat(50_000) });
  });
  await ended({ filter: "quotes" });
  const [long] = await ended({ filter: "a=1" });
  assert.match(long.url, /\/echo\?a=1&.{2000,2100}…\[truncated from 2000\d{3}\]$/);
  const reply = await agent.call("get_network_requests", { filter: "quotes" });
  assert.ok(Buffer.byteLength(reply.text) <= 24_000 && reply.json[0].requestBody.startsWith('"""'));
  assert.match(reply.notes, /Long values were cut/);
});
