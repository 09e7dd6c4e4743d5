import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

/** Each gives `[status, content type, body]`, or how the request failed. */
const CLIENTS = `
  async function byFetch(url, method = "GET", limit = 60000) {
    const answer = async (response) => [response.status, response.headers.get("content-type"), await response.text()];
    return fetch(url, { method, signal: AbortSignal.timeout(limit) }).then(answer, ({ name }) => name === "TypeError" ? "error" : "timeout");
  }
  function byXhr(url, method = "GET", limit = 60000) {
    const xhr = Object.assign(new XMLHttpRequest(), { timeout: limit });
    xhr.open(method, url);
    xhr.send();
    return new Promise((resolve) => {
      xhr.onload = () => resolve([xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText]);
      xhr.onerror = xhr.ontimeout = ({ type }) => resolve(type);
    });
  }`;
const REAL = [200, "text/plain", "real"];
const routes = { "/api/items": (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end("real") };
const open = (t, code = "") => world.page(`<script>${CLIENTS}; ${code}</script>`, { t, routes });
const both = (page, ...args) => page.evaluate((args) => Promise.all([byFetch(...args), byXhr(...args)]), args);

test("a stub answers fetch and XHR until it is reset", async (t) => {
  const page = await open(t);
  assert.deepEqual(
    await agent.json("mock_network", { url: "/api/*s", method: "post", status: 503, body: { error: "down" } }),
    { active: 1 },
  );
  const stubbed = [503, "application/json", '{"error":"down"}'];
  assert.deepEqual(await both(page, "/api/items", "POST"), [stubbed, stubbed]);
  assert.deepEqual(await both(page, "/api/items", "GET"), [REAL, REAL]);
  const recorded = (await agent.json("get_network_requests", { filter: "POST" })).map(
    ({ status, mocked, responseBody }) => [status, mocked, responseBody],
  );
  assert.deepEqual(recorded, Array(2).fill([503, true, stubbed[2]]));

  assert.equal((await agent.json("reset_overrides")).reverted, 1);
  assert.deepEqual(await both(page, "/api/items", "POST"), [REAL, REAL]);
});

test("a mock can fail a request, delay it, and run out", async (t) => {
  const page = await open(t);
  await agent.call("mock_network", { url: "/api", fail: true, times: 2 });
  assert.deepEqual(await both(page, "/api/items"), ["error", "error"]);
  assert.deepEqual(await both(page, "/api/items"), [REAL, REAL]);
  await agent.call("mock_network", { url: "/api", delay: 100_000 });
  assert.deepEqual(await both(page, "/api/items", "GET", 50), ["timeout", "timeout"]);
  assert.deepEqual(await agent.json("mock_network", { url: "/api", delay: 1 }), { active: 1 });
  assert.deepEqual(await both(page, "/api/items"), [REAL, REAL]);
});

test("a stubbed XHR can be aborted, and used again for a real request", async (t) => {
  const page = await open(t);
  await agent.call("mock_network", { url: "/stub", body: "[1]" });
  const seen = await page.evaluate(async () => {
    const [xhr, seen] = [new XMLHttpRequest(), []];
    for (const type of ["abort", "load"]) xhr.addEventListener(type, () => seen.push([type, xhr.status, xhr.response]));
    for (const [url, responseType, isAborted] of [
      ["/stub", "", true],
      ["/stub", "json"],
      ["/api/items", ""],
    ]) {
      xhr.open("GET", url);
      xhr.responseType = responseType;
      xhr.send();
      if (isAborted) xhr.abort();
      else await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
    }
    return seen;
  });
  assert.deepEqual(seen, [
    ["abort", 0, ""],
    ["load", 200, [1]],
    ["load", 200, "real"],
  ]);
});

test("a mock covers the first request after a reload, is its session's own, and ends with it", async (t) => {
  const other = await world.agent({ cwd: agent.cwd });
  const page = await open(t, `window.first = byFetch("/api/items")`);
  await world.request({ method: "assignOrigin", origin: new URL(page.url()).origin, project: agent.cwd });
  await other.call("mock_network", { url: "/api", status: 204 });
  assert.equal((await agent.json("reset_overrides")).reverted, 0);
  await page.reload();
  assert.equal((await page.evaluate(() => window.first))[0], 204);
  await other.close();
  await eventually(async () => assert.deepEqual(await both(page, "/api/items"), [REAL, REAL]));
});

test("a mock that cannot work is refused with the reason", async (t) => {
  await open(t);
  for (const [args, reason] of [
    [{}, /would change nothing/],
    [{ url: "", fail: true }, /url must have/],
    [{ status: 99 }, /200 to 599/],
    [{ status: 204, body: "x" }, /204 response has no body/],
    [{ status: 500, fail: true }, /either fail/],
    [{ body: "x".repeat(100_001) }, /over 100000 bytes/],
    [{ headers: { "a b": "c" } }, /header "a b"/],
    [{ delay: 1e6 }, /delay is over/],
    [{ fail: true, times: 0 }, /times is 0/],
    [{ fail: true, method: "G T" }, /no HTTP method/],
  ]) {
    assert.match(await agent.error("mock_network", { url: "/api", ...args }), reason);
  }
  for (let count = 0; count < 20; count++) await agent.call("mock_network", { url: `/${count}`, fail: true });
  assert.match(
    await agent.error("mock_network", { url: "/one-more", fail: true }),
    /20 mocks already.*reset_overrides/,
  );
});
