// A report tells how the page ended up, what is unfinished, and what came too late for the report before it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, freePorts, useWorld } from "../harness/index.mjs";
import { answerSockets, buttonPage, READY, ROUTES } from "../harness/settling.mjs";

const world = await useWorld();
const agent = await world.agent();
const site = await world.site({ ...ROUTES, "/never.js": () => {}, "/fails": (_, it) => it.writeHead(500).end() });
answerSockets(site);

let pages = 0;
/** With the panel on, as a user has it. */
async function open(t, body) {
  site.routes[`/${++pages}`] = `<script>TABWIRE_PANEL = true</script>${body}`;
  const page = await world.open(`${site.url}/${pages}`);
  t.after(() => page.close());
  await page.waitForSelector("tabwire-ui", { state: "attached" });
  if (body.includes(READY)) await page.waitForSelector("#ready");
  return page;
}

const click = async (more) => (await agent.call("click", { selector: "#go", timeout: 30_000, ...more })).notes;
const act = async (...steps) => (await agent.call("act", { steps, timeout: 30_000 })).notes;
const press = (selector) => ({ action: "click", selector });

test("nothing of the panel's is in a report", async (t) => {
  await open(t, buttonPage("await fetch('/finish.js')"));
  assert.equal(await click(), "GET /finish.js 200\nnothing changed\nno errors logged");
  await open(t, buttonPage("await fetch('/finish.js'); out.append('Saved')"));
  assert.equal(await click(), '~ p#out "Saved"\nno errors logged');
});

test("a failed request is not followed by a claim that there were no errors", async (t) => {
  await open(t, buttonPage("await fetch('/fails'); out.textContent = 'Sorry'"));
  assert.match(await click(), /^GET \/fails 500.*\n~ p#out "Sorry"$/);
  site.routes["/broken"] = (_, it) => it.writeHead(500, { "content-type": "text/html" }).end(world.scriptTag());
  const { notes } = await agent.call("navigate", { url: "/broken" });
  assert.equal(notes, "navigated to /broken\nthat page came with status 500");
});

test("what cannot be awaited is named, whether or not the page changed", async (t) => {
  await open(t, buttonPage("await import('/never.js')"));
  assert.match(
    await click({ timeout: 100 }),
    /^still pending: .* import\(\)\nnothing changed yet\nno errors logged yet$/,
  );
  await open(t, buttonPage("out.textContent = 'Queued'; setTimeout(finish, 20000)"));
  assert.equal(await click(), '~ p#out "Queued"\nnot waited for: a timer of 20000 ms\nno errors logged yet');
  const socket = `<script>const socket = new WebSocket("ws://" + location.host + "/chat"); socket.onopen = () => ${READY}</script>`;
  await open(t, buttonPage("socket.send('ignored')", socket));
  assert.match(await click({ timeout: 100 }), /^still pending: a message from the socket ws:.*\/chat\n/);
});

test("an error that comes after the reply is in the next one, once", async (t) => {
  const page = await open(t, buttonPage(""));
  await click();
  await page.evaluate(() => console.error("late"));
  await agent.call("get_page_info");
  assert.match(await click(), /^before this action: error "late".*\nnothing changed$/);
  assert.equal(await click(), "nothing changed\nno errors logged");
});

test("a wait step ends with the page's final state", async (t) => {
  await open(t, buttonPage("out.textContent = 'Queued'; setTimeout(() => { out.textContent = 'Sent' }, 900)"));
  assert.equal(await act(press("#go"), { action: "wait", value: "Sent" }), '~ p#out "Sent"\nno errors logged');
  await open(t, buttonPage("out.innerHTML = '<b>Queued</b>'; setTimeout(() => out.firstChild.append('!'), 600)"));
  assert.equal(await act(press("#go"), { action: "wait", value: "1500" }), '+ b "Queued!"\nno errors logged');
});

const DIALOG = `<button id="go" aria-expanded="false">New</button><p id="out"></p><template id="form">
  <div role="dialog" aria-label="Invoice"><button id="send" onclick="problem.textContent = 'No amount'">Send</button>
  <p id="problem"></p><button id="shut" onclick="this.parentNode.remove(); go.ariaExpanded = false">Close</button></div>
  </template><script>go.onclick = () => { go.ariaExpanded = true; document.body.append(form.content.cloneNode(true)) }</script>`;

test("steps are told by their net result, also inside what an earlier one opened", async (t) => {
  await open(t, DIALOG);
  assert.equal(await act(press("#go"), press("#shut")), "the page changed, and is now as it began\nno errors logged");
  assert.equal(
    await act(press("#go"), press("#send")),
    '+ dialog "Invoice"\n~ p#problem "No amount"\n~ button "New" aria-expanded=true\nno errors logged',
  );
});

test("a saved file, a drawing and a frame's new page are told", async (t) => {
  const link = `Object.assign(document.createElement("a"), { download: "a.csv", href: URL.createObjectURL(new Blob(["1"])) })`;
  for (const way of ["click()", "dispatchEvent(new MouseEvent('click'))"]) {
    await open(t, buttonPage(`${link}.${way}`));
    assert.match(await click(), /^started the download of "a.csv" that the page made\nnothing else changed\n/);
  }
  await open(t, buttonPage("chart.getContext('2d').fillRect(0, 0, 5, 5)", '<canvas id="chart"></canvas>'));
  assert.match(await click(), /^~ canvas#chart redrawn\n/);
  await open(t, '<a id="go" href="/frame" target="side">Open</a><iframe name="side"></iframe>');
  assert.match(await click(), /^~ iframe "Framed" loaded \/frame\nno errors logged$/);
});

test("a page that animates, polls and chatters by itself holds nothing up", async (t) => {
  const busy = `<style>@keyframes turn { to { rotate: 1turn } } #wheel { animation: turn 1s infinite }</style>
    <p id="wheel">*</p><script>(function frame() { requestAnimationFrame(frame) })();
    setInterval(() => fetch("/slow.css"), 200);
    const ticker = new Worker(URL.createObjectURL(new Blob(["setInterval(() => postMessage(1), 10)"])));
    (async () => { for (;;) await new Promise((done) => { ticker.onmessage = done }) })()</script>`;
  await open(t, buttonPage("await fetch('/slow.svg'); out.textContent = 'Saved'", busy));
  assert.equal(await click(), '~ p#out "Saved"\nno errors logged');
});

test("the feedback for a press is neither waited for nor named", async (t) => {
  const wave = `<style>@keyframes fade { to { opacity: 0 } } .wave { animation: fade 2s }</style><div id="halo"></div>`;
  await open(t, buttonPage("out.append('Saved'); halo.className = 'wave'; halo.onanimationend = finish", wave));
  assert.match(await click(), /^~ p#out "Saved"\n.*wave\nno errors logged$/);
});

test("a server's error is not told as current after a restart and a reload", async (t) => {
  const server = `import { createServer } from "node:http"; import { existsSync, writeFileSync } from "node:fs";
    const isFixed = existsSync("ran"); writeFileSync("ran", "");
    const server = createServer((request, response) => {
      if (request.url === "/save" && !isFixed) console.error("TypeError: no total");
      response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html><title>Shop</title><p>Shop</p>");
    }).listen(${await freePorts()}, "127.0.0.1", () => console.log("Local: http://localhost:" + server.address().port));`;
  const files = { "server.mjs": server, "package.json": '{"scripts":{"dev":"node server.mjs"}}' };
  const own = await world.agent({ cwd: world.project("shop", files) });
  const { id, proxyUrl } = await own.json("proc", { action: "start", script: "dev" });
  const page = await world.open(proxyUrl);
  t.after(() => page.close());
  await page.evaluate(() => fetch("/save"));
  await eventually(async () => /no total/.test((await own.call("proc", { action: "output", id })).text));
  await own.call("proc", { action: "restart", id });
  const { notes } = await own.call("navigate", { url: "reload" });
  assert.doesNotMatch(notes, /no total/);
  assert.match(notes, /no errors logged$/);
});
