// Pages that come through the proxy, in Chromium.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import zlib from "node:zlib";
import { build } from "esbuild";
import { repository, useWorld } from "../harness/index.mjs";
import { answer, openWatched, send, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();
const site = await world.site({ "/app.js": "window.appRan = true" });
const { url } = await startProxy(agent, site.url);

let pageCount = 0;
async function open(t, handler, origin = url) {
  const path = `/page-${++pageCount}.html`;
  site.routes[path] = handler;
  const page = await openWatched(t, world, origin + path);
  await page.waitForLoadState();
  return page;
}

/** Notes whether Tabwire ran before it. */
const APP = '<script>window.wired = Symbol.for("tabwire") in window; window.text = "<head>é"</script>';
const loadedOnce = () => ({
  wired: window.wired,
  text: window.text,
  mode: document.compatMode,
  loads: performance.getEntriesByType("resource").filter(({ name }) => name.endsWith("/tabwire.js")).length,
  scripts: document.scripts.length,
});
const AS_WRITTEN = { wired: true, text: "<head>é", mode: "CSS1Compat", loads: 1, scripts: 1 };

const byteByByte = (html) => async (_, response) => {
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
  for (const byte of Buffer.from(html)) await nextTurn(response.write(Buffer.of(byte)));
  response.end();
};

test("the script runs once and first, wherever <head> seems to be, a byte at a time", async (t) => {
  for (const html of [
    `<!doctype html><!-- <head> --><html data-a="<head>"><head>${APP}</head></html>`,
    `<!doctype html>${APP}<head></head>`,
    `\ufeff<!doctype html><body><header></header>${APP}`,
  ]) {
    const page = await open(t, byteByByte(html));
    assert.deepEqual(await page.evaluate(loadedOnce), AS_WRITTEN, html);
  }
});

/** A Zstandard frame of one raw block (RFC 8878). */
function zstd(text) {
  const head = Buffer.from("28b52ffd0050000000", "hex");
  head.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([head, Buffer.from(text)]);
}

test("documents render in any compression and charset", async (t) => {
  const html = `<!doctype html><head>${APP}`;
  for (const [body, headers] of [
    [zlib.gzipSync(html), { "content-encoding": "gzip" }],
    [zlib.brotliCompressSync(html), { "content-encoding": "br" }],
    [zstd(html), { "content-encoding": "zstd" }],
    [zlib.gzipSync(zlib.deflateSync(html)), { "content-encoding": "deflate, GZIP" }],
    [Buffer.from(html.replace("<head>", '$&<meta charset="iso-8859-1">'), "latin1"), { "content-type": "text/html" }],
    [Buffer.from(`\ufeff${html}`, "utf16le"), { "content-type": "text/html" }],
  ]) {
    const page = await open(t, answer(body, headers));
    assert.deepEqual(await page.evaluate(loadedOnce), AS_WRITTEN, JSON.stringify(headers));
  }
});

test("under any CSP the page connects, and the app's forbidden script stays blocked", async (t) => {
  const start = "window.appRan = true";
  const hash = `'sha256-${createHash("sha256").update(start).digest("base64")}'`;
  const external = '<script src="/app.js"></script>';
  for (const [policy, allowed] of [
    ["default-src 'self'", external],
    [undefined, `<meta http-equiv="Content-Security-Policy" content="default-src 'self'">${external}`],
    ["script-src 'nonce-abc' 'strict-dynamic'; connect-src 'none'", `<script nonce="abc">${start}</script>`],
    [`script-src ${hash} 'strict-dynamic'`, `<script>${start}</script>`],
    [`default-src 'none'; script-src ${hash}`, `<script>${start}</script>`],
    [`script-src ${site.url}`, external],
    ["script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'", external],
  ]) {
    const html = `<!doctype html><head><link rel="icon" href="/favicon.ico">${allowed}<script>window.forbiddenRan = true</script></head><p>text`;
    const page = await open(t, answer(html, policy && { "content-security-policy": policy }));
    assert.deepEqual(await page.evaluate(() => [window.appRan, window.forbiddenRan]), [true, undefined], policy);
    assert.equal((await agent.json("query_dom", { selector: "p" }))[0].textContent, "text");
    assert.equal(
      page.problems.filter((problem) => !problem.includes("favicon")).length,
      1,
      `${policy}: ${page.problems}`,
    );
    // Drawing loads a module on demand, and only then meets img-src.
    const drawing = await agent.attempt("screenshot");
    assert.ok(drawing.images.length > 0 || drawing.text.includes("img-src must allow data:"), drawing.text);
    await page.close();
  }
});

for (const [version, alias] of [
  [18, { react: "react18", "react-dom": "react-dom18" }],
  [19, {}],
]) {
  test(`React ${version} hydrates the whole document with no warning`, async (t) => {
    const contents = `import React from "react"; import { hydrateRoot } from "react-dom/client";
      function App() {
        React.useEffect(() => { window.hydrated = React.version }, []);
        return <html lang="en"><head><title>App</title><script src="/hydrate-${version}.js" defer /></head><body><p>text</p></body></html>;
      }
      hydrateRoot(document, <App />);`;
    const stdin = { contents, loader: "jsx", resolveDir: join(repository, "tests") };
    const { outputFiles } = await build({ stdin, alias, absWorkingDir: stdin.resolveDir, bundle: true, write: false });
    site.routes[`/hydrate-${version}.js`] = outputFiles[0].text;
    const head = `<head><title>App</title><script src="/hydrate-${version}.js" defer=""></script></head>`;
    const page = await open(t, answer(`<!doctype html><html lang="en">${head}<body><p>text</p></body></html>`));
    assert.match(await (await page.waitForFunction(() => window.hydrated)).jsonValue(), new RegExp(`^${version}\\.`));
    assert.deepEqual(page.problems, []);
  });
}

test("the cache never mixes up a document with the same URL fetched by a script", async (t) => {
  const html = "<!doctype html><head><title>cached</title>";
  for (const origin of [url, url.replace("localhost", "app.test")]) {
    const cached = answer(html, { "cache-control": "max-age=600", etag: '"a"' });
    site.routes["/next.html"] = cached;
    const page = await open(t, cached, origin);
    const texts = () => Promise.all([location.href, "/next.html"].map(async (url) => (await fetch(url)).text()));
    assert.deepEqual(await page.evaluate(texts), [html, html]);
    await page.goto(`${origin}/next.html`);
    await world.tabAt(`${origin}/next.html`);
  }
});

test("while the target is down the tab says so, stays connected, and comes back by itself", async (t) => {
  const own = await world.site({ "/a": answer("<!doctype html><h1>Back</h1>") });
  const proxy = await startProxy(agent, own.url);
  own.close();
  const page = await openWatched(t, world, `${proxy.url}/a?b`);
  await page.waitForLoadState();
  assert.equal(
    (await agent.json("query_dom", { selector: "h1" }))[0].textContent,
    `localhost:${own.port} is not answering`,
  );
  const api = await send(`${proxy.url}/api`, { headers: { "sec-fetch-dest": "empty" } });
  assert.equal(api.status, 502);
  assert.match(api.text, /^Tabwire's proxy: http:\/\/localhost:\d+: cannot connect/);
  await once(own.server.listen(own.port, "127.0.0.1"), "listening");
  await page.getByText("Back", { exact: true }).waitFor();
  assert.equal(page.url(), `${proxy.url}/a?b`);
});

test("a page that makes a running server hang up is not reloaded for ever", async (t) => {
  const page = await open(t, (request) => request.socket.destroy());
  assert.match(await page.textContent("h1"), /dropped the request/);
  assert.equal(await page.getAttribute("body", "data-wait"), "");
});
