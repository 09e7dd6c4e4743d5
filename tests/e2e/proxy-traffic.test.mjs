// What the proxy adds to the journal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { useWorld } from "../harness/index.mjs";
import { answer, openWatched, send, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();
const JSON_TYPE = { "content-type": "application/json" };
const site = await world.site({
  "/": answer(`<!doctype html><script src="/app.js"></script><img src="/missing.png" alt="">
    <form method="post" action="/form"><input name="password" value="correct-horse-9"><input name="user" value="me">
    <button>Join</button></form>`),
  "/app.js": "",
  "/api": answer('{"ok":true}', JSON_TYPE),
  "/worker.js": 'fetch("/api?worker").then((response) => response.text()).then(postMessage)',
  "/form": answer("<!doctype html><h1>Name taken</h1>", {}, 422),
  "/large": answer("é".repeat(50_000), { "content-type": "text/plain" }),
  "/zipped": answer(gzipSync('{"zipped":true}'), { ...JSON_TYPE, "content-encoding": "gzip" }),
  "/binary": answer(Buffer.alloc(300), { "content-type": "application/pdf" }),
});
const { url } = await startProxy(agent, site.url);

const requests = (filter) => agent.json("get_network_requests", { filter });
const timeline = async (match) => (await agent.call("get_timeline", { types: ["http"], match })).blocks[0].split("\n");

test("each request appears once, whether the page saw it or only the proxy", async (t) => {
  const page = await openWatched(t, world, url);
  await page.waitForLoadState();
  await page.evaluate(async () => {
    const get = async (path) => (await fetch(path)).text();
    await Promise.all([get("/api?twice#a"), get("/api?twice"), get("/api?once&access_token=abcdef0123456789abcdef")]);
    await new Promise((resolve) => {
      new Worker("/worker.js").onmessage = resolve;
    });
  });
  await send(`${url}/api?twice`);
  for (const [part, count] of Object.entries({ twice: 3, once: 1, "?worker": 1, "missing.png": 1 })) {
    assert.equal((await requests(part)).length, count, part);
    assert.equal((await timeline(part)).length, count, part);
  }
  await send(`${url}/favicon.ico`);
  assert.deepEqual([await requests(".js"), await requests(".ico")], [[], []]);

  // Another tab's timeline does not get the first one's requests by way of the proxy.
  await openWatched(t, world, `${url}/?second`);
  const { id: tab } = await world.tabAt(`${url}/?second`);
  assert.equal((await agent.call("get_timeline", { tab, match: "once" })).blocks[0], "No entries.");
});

test("a form post is in the click's reply and the journal, with both bodies, and without its password", async (t) => {
  await (await openWatched(t, world, url)).waitForLoadState();
  const { notes } = await agent.call("click", { selector: "button", timeout: 40_000 });
  assert.match(notes, /POST \/form 422\n +sent "password=.*\n +got .*Name taken/);
  const [post, ...others] = await requests("POST");
  assert.deepEqual([post.status, post.responseBody, others], [422, "<!doctype html><h1>Name taken</h1>", []]);
  assert.match(post.requestBody, /^password=.+&user=me$/);
  assert.doesNotMatch(post.requestBody, /correct-horse/);
});

test("bodies are decompressed, and cut at 10 KB", async (t) => {
  await openWatched(t, world, url);
  const bodyOf = async (path) => {
    await send(url + path);
    return (await requests(path))[0].responseBody;
  };
  assert.equal(await bodyOf("/large"), `${"é".repeat(5120)}…[truncated from 100000 bytes]`);
  assert.equal(await bodyOf("/zipped"), '{"zipped":true}');
  assert.equal(await bodyOf("/binary"), "[binary, 300 bytes]");
});

test("nothing is logged while the tab is paused", async (t) => {
  await openWatched(t, world, `${url}/?paused`);
  const { id: tab } = await world.tabAt(`${url}/?paused`);
  await world.request({ method: "pauseTab", tab, paused: true });
  await send(`${url}/api?private`);
  await world.request({ method: "pauseTab", tab, paused: false });
  assert.deepEqual(await requests("private"), []);
});

test("the newest 1,000 are kept, with no tab too, and failures outlive them", async () => {
  const other = await world.agent({ cwd: world.project("other") });
  const proxy = await startProxy(other, site.url);
  await send(`${proxy.url}/gone`);
  for (let n = 0; n < 1005; n++) await send(`${proxy.url}/api?${n}`);
  const reply = await other.call("get_timeline", { export: "har" });
  const { entries } = JSON.parse(readFileSync(reply.text.match(/[^\s"]+\.har/)[0], "utf8")).log;
  const paths = entries.map(({ request }) => request.url.slice(proxy.url.length));
  assert.deepEqual([paths.length, paths[0], paths[1], paths.at(-1)], [1001, "/gone", "/api?5", "/api?1004"]);
});
