import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const run = async (code) => (await agent.call("evaluate", { code })).blocks[0];

const VALUES = {
  "1 + 1": "2",
  "{ a: 1 }": '{"a":1}',
  "document.title;": '"Test page"',
  "const reply = await fetch(location.href)\nreply.status // the last line": "200",
  "'😀'; ({ after: '😀' });": '{"after":"😀"}',
  "{ const half = 21; half * 2 }": "42",
  "if (true) return 5; 6": "5",
  "async () => counter": "7",
  "let unused = 1": "undefined",
  null: "null",
  "[document.body, 1n, new Set([NaN])]": '["<body>","1n",{"Set":["NaN"]}]',
  "const loop = {}; loop.self = loop": '{"self":"[Circular]"}',
};

const underPolicy = (policy) => (_, response) => {
  response.writeHead(200, { "content-type": "text/html; charset=utf-8", "content-security-policy": policy });
  response.end('<!doctype html><head><title>Test page</title><script src="/counter.js"></script></head><body>');
};

test("code gives the value of its last expression", async (t) => {
  await world.page("<script>const counter = 7</script>", { t });
  for (const [code, value] of Object.entries(VALUES)) assert.equal(await run(code), value, code);
});

test("code runs once or not at all, and a failure says which", async (t) => {
  const page = await world.page("<script>let runs = 0</script>", { t });
  assert.match(await agent.error("evaluate", { code: "runs++; JSON.parse('{')" }), /^The code threw "SyntaxError/);
  assert.match(await agent.error("evaluate", { code: "Promise.reject({ status: 401 })" }), /threw {"status":401}/);
  assert.match(await agent.error("evaluate", { code: "runs++; 1 +" }), /not valid JavaScript.*1:11.*Nothing was run/);
  assert.match(await agent.error("evaluate", { code: " " }), /no code/);
  assert.match(await agent.error("evaluate", { code: "runs++;".repeat(20_000) }), /over 100000 bytes/);
  assert.equal(await page.evaluate("runs"), 1);
  const reloaded = page.waitForEvent("load");
  assert.match(await agent.error("evaluate", { code: "location.reload(); new Promise(() => {})" }), /went away/);
  await reloaded;
  assert.equal(await run("runs"), "0");
});

test("a promise that never settles is told apart from a page that hangs", async (t) => {
  await world.page("", { t });
  assert.match(
    await agent.error("evaluate", { code: "new Promise(() => {})" }),
    /ran, but what it awaits is still pending/,
  );
});

test("a huge value is cut, and says so", async (t) => {
  await world.page("", { t });
  assert.match(await run("'x '.repeat(5e6)"), /^".{1,12000}truncated from 10000000\]"$/);
  assert.match(await run("Array.from({ length: 1e6 }, (_, n) => n)"), /^\[0,1,.{1,22000}"…\d+ more"\]$/);
});

test("the code and its value are in the timeline, redacted", async (t) => {
  await world.page("", { t });
  await run("({ total: 6 * 7, password: 'sw0rdfish' })");
  const { text } = await agent.call("get_timeline", { types: ["execution", "response"] });
  assert.match(text, /execution.*6 \* 7[\s\S]*response.*42/);
  assert.doesNotMatch(text, /sw0rdfish/);
});

for (const policy of ["default-src 'self'", "script-src 'self'; require-trusted-types-for 'script'"]) {
  test(`through the proxy it works under ${policy}`, async (t) => {
    const site = await world.site({ "/": underPolicy(policy), "/counter.js": "const counter = 7" });
    const { url } = await agent.json("proxy", { action: "start", target: site.url });
    const page = await world.open(url);
    t.after(() => page.close());
    // The driver's own evaluations are exempt from the policy, so the page's code must show that it holds.
    assert.match(await agent.error("evaluate", { code: "eval('1')" }), /EvalError/);
    for (const [code, value] of Object.entries(VALUES)) assert.equal(await run(code), value, code);
  });
}

test("where the policy lets no more scripts load, the error names it", async (t) => {
  const policy = `script-src http://127.0.0.1:${world.port}/tabwire.js`;
  await world.page(
    `<!doctype html><meta http-equiv="content-security-policy" content="${policy}">${world.scriptTag()}`,
    { t },
  );
  assert.match(await agent.error("evaluate", { code: "1" }), /script-src/);
});
