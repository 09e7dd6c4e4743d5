import assert from "node:assert/strict";
import { test } from "node:test";
import { ERAS, eventually, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const logs = (args) => agent.json("get_console_logs", args);
const printed = async (args) => (await logs(args)).map((entry) => entry.args);
const running = (code, t, options) => world.page(`<script>(${code})()</script>`, { t, ...options });
const bytesOf = (reply) => Buffer.byteLength(reply.blocks.join(""));

for (const era of ERAS) {
  test(`every console method and filter, in the ${era} era`, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent({ era });
    const page = await world.page(`<script src="/app.js"></script>`, {
      routes: {
        "/app.js": `for (const level of ["log", "info", "debug", "warn", "error"]) console[level](level, 1);
          console.dir({ a: 1 }); console.table([{ b: 2 }]);
          console.assert(true, "holds"); console.assert(false, "%s fails", "it");
          console.trace("here");
          console.count(); console.count(); console.countReset(); console.count("other");
          console.time("t"); console.timeLog("t", "lap"); console.timeEnd("t");
          console.group("g"); console.groupCollapsed("h"); console.groupEnd(); console.clear();
          Promise.reject(new RangeError("nobody caught me"));
          null.length;`,
      },
    });
    const all = await eventually(async () => {
      const entries = await agent.json("get_console_logs");
      return entries.at(-1).method === "unhandledrejection" && entries;
    });
    const brief = ({ level, method, args }) => [level, method, JSON.stringify(args).replace(/\d+\.\dms/, "N ms")];
    assert.deepEqual(all.map(brief), [
      ...["log", "info", "debug", "warn", "error"].map((level) => [level, undefined, `["${level}",1]`]),
      ["log", "dir", '[{"a":1}]'],
      ["log", "table", '[[{"b":2}]]'],
      ["error", "assert", '["Assertion failed","it fails"]'],
      ["log", "trace", '["here"]'],
      ["log", "count", '["default: 1"]'],
      ["log", "count", '["default: 2"]'],
      ["log", "countReset", '["default: 0"]'],
      ["log", "count", '["other: 1"]'],
      ["log", "time", '["t: timer started"]'],
      ["log", "timeLog", '["t: N ms","lap"]'],
      ["log", "timeEnd", '["t: N ms"]'],
      ["log", "group", '["g"]'],
      ["log", "groupCollapsed", '["h"]'],
      ["log", "groupEnd", "[]"],
      ["log", "clear", "[]"],
      ["error", "uncaught", `["TypeError: Cannot read properties of null (reading 'length')"]`],
      ["error", "unhandledrejection", '["RangeError: nobody caught me"]'],
    ]);
    const lines = all
      .filter((entry) => entry.stack)
      .map(({ method, stack }) => [method, stack.match(/app\.js:(\d+)/)[1]]);
    assert.deepEqual(Object.fromEntries(lines), { assert: "3", trace: "4", unhandledrejection: "8", uncaught: "9" });

    const firsts = async (args) => (await agent.json("get_console_logs", args)).map((entry) => entry.args[0]);
    assert.deepEqual(await firsts({ levels: ["warn", "info"] }), ["info", "warn"]);
    assert.deepEqual(await firsts({ match: "DEFAULT", limit: 2 }), ["default: 2", "default: 0"]);
    assert.deepEqual(await firsts({ limit: 0 }), []);
    await page.waitForFunction((last) => Date.now() > last, all.at(-1).ts);
    await page.evaluate(() => console.log("later"));
    assert.deepEqual(await firsts({ since: all.at(-1).ts + 1 }), ["later"]);
    assert.match((await agent.call("get_console_logs", { match: "warn" })).notes, /^"warn 1" from app\.js:1 /);
    assert.match(await agent.error("get_console_logs", { levels: ["loud"] }), /levels.*loud.*warn/);
  });
}

test("logging runs no getter, and survives proxies that log or are revoked", async (t) => {
  const page = await running(() => {
    window.reads = 0;
    const talkative = new Proxy({ a: 1 }, { ownKeys: (target) => console.log("trap") ?? Reflect.ownKeys(target) });
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const read = () => console.log("getter", ++window.reads);
    const guarded = Object.defineProperty({ plain: 1 }, "lazy", { get: read, enumerable: true });
    const error = Object.defineProperty(new Error("outer"), "code", { get: read, enumerable: true });
    console.log(talkative, { proxy }, guarded, [error], { list: Object.defineProperty([0], 0, { get: read }) });
  }, t);
  assert.deepEqual(await printed(), [
    [
      { a: 1 },
      { proxy: "[Unreadable]" },
      { plain: 1, lazy: "[Getter]" },
      [{ error: "Error: outer", code: "[Getter]" }],
      { list: ["[Getter]"] },
    ],
  ]);
  assert.equal(await page.evaluate(() => window.reads), 0);
});

test("every kind of value is readable", async (t) => {
  await running(() => {
    const cycle = { name: "loop" };
    cycle.self = cycle;
    const shared = { n: 1 };
    class Cart {
      items = 2;
    }
    document.body.className = "home";
    console.log(
      10n,
      cycle,
      [shared, shared],
      new Map([["k", { v: 1 }]]),
      new Set([1]),
      document.body,
      function save() {},
    );
    console.log(Symbol("tag"), Number.NaN, -Infinity, undefined, null, new Date(0), /a+/g, new Cart());
    console.log(new Error("outer", { cause: new TypeError("inner") }), new DOMException("no", "AbortError"));
    console.log(
      new URL("http://a.test/b"),
      new Uint8Array(1e6),
      JSON.parse('{"__proto__":1}'),
      new Array(1e9).fill(0, 0, 1),
    );
    console.log("%cStyled %s has %d items", "color: red", "cart", 3.7, { a: { b: { c: "innermost" } } });
    console.log("100%", "%s");
  }, t);
  const [first, second, errors, large, formatted, unformatted] = await printed();
  assert.deepEqual(first, [
    "10n",
    { name: "loop", self: "[Circular]" },
    [{ n: 1 }, { n: 1 }],
    { Map: [["k", { v: 1 }]] },
    { Set: [1] },
    "<body.home>",
    "[Function save]",
  ]);
  assert.deepEqual(second, [
    "Symbol(tag)",
    "NaN",
    "-Infinity",
    "undefined",
    null,
    "1970-01-01T00:00:00.000Z",
    "/a+/g",
    { Cart: { items: 2 } },
  ]);
  assert.deepEqual(errors, [{ error: "Error: outer", cause: "TypeError: inner" }, "AbortError: no"]);
  assert.deepEqual(large.slice(0, 3), [
    { URL: { href: "http://a.test/b" } },
    { Uint8Array: { length: 1e6 } },
    JSON.parse('{"__proto__":1}'),
  ]);
  assert.equal(large[3].at(-1), "…999999900 more");
  assert.deepEqual(formatted, ["Styled cart has 3 items", { a: { b: { c: "innermost" } } }]);
  assert.deepEqual(unformatted, ["100%", "%s"]);
});

test("an error outlives 100,000 logs, and what was dropped is counted", async (t) => {
  // A driver would relay each call.
  const site = await world.site({
    "/flood": `<script>console.error("the one"); for (let n = 0; n < 100000; n++) console.log("noise", n)</script>`,
  });
  const browser = world.openPlainChromium(`${site.url}/flood`);
  t.after(browser.stop);
  const { id: tab } = await world.tabAt(site.url);
  const reply = await agent.call("get_console_logs", { tab });
  assert.deepEqual([reply.json[0].args, reply.json.at(-1).args], [["the one"], ["noise", 99_999]]);
  assert.match(reply.notes, /99000 older logs were dropped/);
  assert.ok(bytesOf(reply) <= 24_000);

  const seen = [];
  for (let offset = 0; offset !== undefined; ) {
    const { json, notes } = await agent.call("get_console_logs", { tab, offset: Number(offset) });
    seen.push(...json.map((entry) => entry.args[1]));
    offset = notes.match(/of 1001 entries; offset=(\d+)/)?.[1];
  }
  assert.deepEqual([seen.length, new Set(seen).size], [1001, 1001]);
});

test("what a click logs and fetches just before it leaves is there afterwards, once", async (t) => {
  const page = await world.page(
    `<button onclick="console.error('last words'); fetch('/save', { method: 'POST', body: 'draft' }); location.href = '/next'">Go</button>`,
    { t, routes: { "/next": "<script>console.log('arrived')</script>" } },
  );
  await page.click("button");
  await page.waitForURL("**/next");
  const said = (await printed()).flat().filter((text) => !text.includes("Failed to fetch"));
  assert.deepEqual(said, ["last words", "arrived"]);
  const requests = await agent.json("get_network_requests");
  assert.deepEqual(
    requests.map(({ method, requestBody }) => [method, requestBody]),
    [["POST", "draft"]],
  );
});

test("logs from before the socket opened survive redirects, once", async (t) => {
  const hop = (name, next) => `<script>console.log("${name}"); location.replace("${next}")</script>`;
  const site = await world.site({
    "/a": hop("a", "/b"),
    "/b": hop("b", "/c"),
    "/c": "<script>console.log('c')</script>",
  });
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  await page.goto(`${site.url}/a`, { waitUntil: "commit" });
  const { id: tab } = await world.tabAt(`${site.url}/c`);
  await page.waitForURL("**/c");
  assert.deepEqual(await printed({ tab }), [["a"], ["b"], ["c"]]);
});

test("failed loads and blocked resources are reported", async (t) => {
  const policy = "<meta http-equiv='Content-Security-Policy' content=\"img-src 'self'\">";
  const page = await world.page("", {
    t,
    routes: {
      "/broken": `<!doctype html><head>${policy}${world.scriptTag()}</head><img src="/no.png"><img src=""><script src="/no.js"></script>
        <p style="background: url(/no.svg)">text<p style="background: url(http://other.test/a.png)">text`,
    },
  });
  const { origin } = new URL(page.url());
  await page.goto(`${origin}/broken`);
  await eventually(async () =>
    assert.deepEqual((await printed({ levels: ["error"] })).flat().sort(), [
      `Failed to load <img> ${origin}/no.png (404)`,
      `Failed to load <script> ${origin}/no.js (404)`,
      `Failed to load url() ${origin}/no.svg (404)`,
      "The Content Security Policy's img-src blocked http://other.test/a.png",
    ]),
  );
});

test("lone surrogates, and emoji across every cap, give valid text and lose nothing", async (t) => {
  await running(() => {
    console.log("a\ud83db", { "k\udc00": "\ud83d" });
    console.count("label\ud83d");
    for (const pad of ["", "x"]) {
      const long = pad + "😀".repeat(20_000);
      console.warn(long);
      console.warn({ [long]: long }, `%s${long}`);
      console.error(new Error(long));
    }
    console.log("the end");
  }, t);
  assert.deepEqual(await printed({ levels: ["log"] }), [
    ["a\ufffdb", { "k\ufffd": "\ufffd" }],
    ["label\ufffd: 1"],
    ["the end"],
  ]);
  for (let offset = 0; offset < 6; offset++) {
    const { text } = await agent.call("get_console_logs", { levels: ["warn", "error"], offset });
    assert.ok(text.includes("😀…[truncated from") && !text.includes("\ufffd") && text.isWellFormed(), text.slice(-200));
  }
});

test("a 2 MB error message is cut, and keeps its stack", async (t) => {
  await world.page(`<script src="/huge.js"></script>`, {
    t,
    routes: { "/huge.js": `\nthrow new Error("x ".repeat(1e6))` },
  });
  const reply = await agent.call("get_console_logs");
  assert.ok(bytesOf(reply) <= 24_000);
  assert.match(reply.json[0].args[0], /^Error: x x .*…\[truncated from 2000007\]$/);
  assert.match(reply.json[0].stack, /huge\.js:2/);
});

test("an error that the browser throws at the app's call is reported in full", async (t) => {
  const routes = { "/early.js": "\nnew XMLHttpRequest().send()" };
  await world.page(`<script src="/early.js"></script>`, { t, routes });
  const [{ args, stack }] = await logs();
  assert.match(args[0], /^InvalidStateError: Failed to execute 'send'/);
  assert.match(stack, /early\.js:2/);
});

test("a same-origin frame logs into its tab", async (t) => {
  await world.page(`<iframe src="/inner"></iframe>`, {
    t,
    routes: { "/inner": "<script>console.warn(new Map([[1, new Error('inner')]]))</script>" },
  });
  assert.deepEqual(await printed(), [[{ Map: [[1, "Error: inner"]] }]]);
});

test("a page with Feedthrough's script answers for itself, under the same origin policy", async () => {
  const page = await wirePage(world);
  const asked = [];
  const noise = Array.from({ length: 900 }, (_, ts) => ({ ts, level: "log", args: ["noise"] }));
  page.serve(({ type, id, ...command }) => {
    asked.push(command);
    return command.action === "get_console_logs"
      ? [{ ts: 0, level: "error", args: [{ password: "hunter2" }] }, ...noise]
      : [{ method: "GET", url: "/a", status: 200, requestHeaders: { Authorization: "Bearer abc" } }];
  });
  const { tab } = page.welcome;
  const reply = await agent.call("get_console_logs", { tab, match: "o", limit: 2000 });
  assert.match(reply.json[0].args[0].password, /^\[redacted:password:7ch:/);
  assert.deepEqual(reply.json.at(-1), noise.at(-1));
  assert.match(reply.notes, /of 901 entries; offset=/);
  const [request] = await agent.json("get_network_requests", { tab, filter: "/a", since: 5 });
  assert.match(request.requestHeaders.Authorization, /^Bearer \[redacted:token:3ch:/);
  assert.deepEqual(asked, [
    { action: "get_console_logs", match: "o", limit: 2000 },
    { action: "get_network_requests", filter: "/a", since: 5 },
  ]);
});
