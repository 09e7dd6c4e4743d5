// The habits of popular libraries, each in a few lines: HTTP clients, component kits, routers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";
import { startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();

const routes = { "/refuse": (_, response) => response.writeHead(422).end() };
const click = async () => (await agent.call("click", { selector: "#go", timeout: 30_000 })).notes;
const buttonPage = (t, handler, body = "", more = {}) =>
  world.page(`<button id="go">Go</button>${body}<script>go.onclick = async () => { ${handler} }</script>`, {
    t,
    routes: { ...routes, ...more },
  });

test("with no tab, the project's running proxy is the way in", async () => {
  const { url, id } = await startProxy(agent, (await world.site()).url);
  assert.ok((await agent.error("snapshot")).endsWith(`navigate to ${url}`));
  await agent.call("proxy", { action: "stop", id });
});

test("a password is a mark under any name, whether the agent or the user entered it", async (t) => {
  const handler = `console.log({ geheim: word.value });
    await fetch("/refuse", { method: "POST", body: JSON.stringify({ geheim: word.value, refresh: "rf_9f8e7d6c5b4a" }) })`;
  const page = await buttonPage(t, handler, '<input id="word" type="password">');
  const steps = [
    { action: "fill", selector: "#word", value: "horse-771" },
    { action: "click", selector: "#go" },
  ];
  const replies = [await agent.call("act", { steps, timeout: 30_000 })];
  await page.fill("#word", "staple-882");
  await page.click("#go");
  for (const tool of ["get_console_logs", "get_network_requests", "get_timeline"]) replies.push(await agent.call(tool));
  for (const { text } of replies) {
    assert.doesNotMatch(text, /horse|staple|9f8e7d/);
    assert.match(text, /redacted:password/);
  }
});

test("a request that first asks the browser for something is awaited, and has its caller", async (t) => {
  const client = `function post(url, lookUp) { return new Promise((resolve) => {
    const request = new XMLHttpRequest(); request.open("POST", url); request.onloadend = resolve;
    lookUp().then(() => request.send()) }) }
    const opening = indexedDB.open("auth"); opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    opening.onsuccess = () => { window.store = opening.result }`;
  for (const [index, lookUp] of [
    'cookieStore.get("xsrf")',
    'crypto.subtle.digest("SHA-256", new Uint8Array(1 << 24))',
    'new Promise((done) => { store.transaction("keys").objectStore("keys").get(1).onsuccess = done })',
  ].entries()) {
    const scripts = `<script src="/node_modules/client.js"></script><script src="/save${index}.js"></script>`;
    const more = {
      "/node_modules/client.js": client,
      [`/save${index}.js`]: `function save() {\n  return post("/refuse", () => ${lookUp});\n}`,
    };
    const page = await buttonPage(t, "save()", scripts, more);
    await page.waitForFunction(() => window.store);
    assert.match(await click(), new RegExp(`^POST /refuse 422  from save${index}.js:2 `));
  }
});

test("ripples, focus rings, floating labels and a cache's expiry are no changes", async (t) => {
  const paint = `go.insertAdjacentHTML("beforeend", '<span class="KitRipple-root"><span></span></span>');
    go.classList.add("Kit-focusVisible"); caption.className = "shrink css-1a2b"; setTimeout(() => {}, 300000);`;
  const field = '<label id="caption" for="name">Name</label><input id="name"><p id="out" class="css-9z">Hi</p>';
  await buttonPage(t, paint, field);
  assert.equal(await click(), "nothing changed\nno errors logged");
  await buttonPage(t, `${paint} out.className = "focus-mode css-8y"`, field);
  assert.equal(await click(), '~ p#out.focus-mode.css-8y "Hi" class +focus-mode\nno errors logged');
});

test("an error is told once, without the configuration that it carries", async (t) => {
  const handler = `const error = Object.assign(new Error("Request failed"), { config: { url: "x".repeat(300) } });
    console.error(error); console.error("The router caught", error); console.error(new Error("Another"))`;
  await buttonPage(t, handler);
  assert.deepEqual((await click()).match(/^error "[^"]*"/gm), [
    'error "Error: Request failed"',
    'error "Error: Another"',
  ]);
});

test("check takes the text inside a label", async (t) => {
  const page = await world.page('<label><span><input type="checkbox"></span><span>Newsletter</span></label>', { t });
  await agent.call("act", { steps: [{ action: "check", selector: "text=Newsletter" }] });
  assert.equal(await page.isChecked("input"), true);
});
