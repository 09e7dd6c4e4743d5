// A browser that no driver touches: navigate opens it, and its background tabs are really hidden.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PLAIN_BROWSERS } from "../harness/browsers.mjs";
import { eventually, freePorts, useWorld } from "../harness/index.mjs";

const world = await useWorld();
/** Only to open a second tab in front. Nothing attaches to a page. */
const tabsPort = await freePorts();
const asked = join(world.folder, "asked");
const launcher = join(world.folder, "browser");
writeFileSync(launcher, `#!/bin/sh\necho "$1" > "${asked}"\n`, { mode: 0o755 });
const agent = await world.agent({ env: { BROWSER: launcher } });
const site = await world.site({
  "/": `<style>#tip { display: none } #go:hover + #tip { display: block }</style>
    <button id="go" onclick="fetch('/word.json').then((it) => it.json()).then((word) => out.append(word))">Go</button><p id="tip">Tip</p>
    <button id="later" onclick="out.append('Soon'); setTimeout(() => out.append('Late'), 400)">Later</button>
    <button id="ask" onclick="setTimeout(() => out.append('Answer ' + confirm('Sure?')))">Ask</button>
    <button id="stuck" onclick="fetch('/never')">Stuck</button>
    <input id="name" onblur="out.append('Left')"><input id="next"><p id="out"></p>
    <p style="height:3000px"></p>
    <script>console.error("at start"); onscroll = () => out.append("Scrolled")</script>`,
  "/next": "Next",
  "/word.json": '"Fetched"',
  "/never": () => {},
});

test("with no tab, navigate opens an allowed URL in the caller's browser", async () => {
  assert.match(await agent.error("navigate", { url: "http://shop.example/" }), /not an allowed origin/);
  assert.match(await agent.error("navigate", { url: "/cart" }), /not a URL/);
  const opening = agent.call("navigate", { url: site.url, timeout: 40_000 });
  await eventually(() => readFileSync(asked, "utf8") === `${site.url}/\n`);
  world.openPlainChromium(site.url, [`--remote-debugging-port=${tabsPort}`]);
  const reply = await opening;
  assert.deepEqual(reply.json, { url: `${site.url}/`, title: "Test page" });
  assert.match(reply.notes, /^error "at start"/m);
});

test("navigate follows a page back from the back-forward cache", async () => {
  await agent.call("navigate", { url: "/next" });
  assert.equal((await agent.json("navigate", { url: "back" })).url, `${site.url}/`);
});

test("in a hidden tab every tool answers, and says that the tab is hidden", async () => {
  await fetch(`http://127.0.0.1:${tabsPort}/json/new?about:blank`, { method: "PUT" });
  await world.statusWhere(({ tabs }) => tabs[0].hidden);
  const click = (selector, more) => ["click", { selector, timeout: 30_000, ...more }];
  const calls = [
    [...click("#go"), /"Fetched"/],
    [...click("#later"), /not waited for: a timer of 400 ms/],
    [...click("#stuck", { timeout: 50 }), /still pending: GET \/never/],
    [...click("#ask", { dialog: "accept" })],
    ["wait_for", { text: "Answer true", timeout: 40_000 }],
    ["hover", { selector: "#go" }, /\+ p#tip "Tip"/],
    ["fill", { selector: "#name", value: "Ada" }],
    ["press_key", { key: "Tab" }, /Left/],
    [
      "act",
      {
        steps: [
          { action: "type", value: "abc" },
          { action: "scroll", value: "bottom" },
        ],
      },
      /Scrolled/,
    ],
    ["inspect_element", { selector: "#next" }, /"value":"abc"/],
    ["query_dom", { selector: "p" }],
    ["get_html", { selector: "#out" }],
    ["set_style", { selector: "#out", properties: { color: "red" } }],
    ["set_attribute", { selector: "#out", name: "title", value: "Out" }],
    ["set_text", { selector: "#out", text: "New" }],
    ["reset_overrides", {}],
    ["snapshot", {}],
    ["evaluate", { code: "document.visibilityState" }, /^"hidden"/],
    ["screenshot", {}],
    ["get_page_info", {}],
    ["get_console_logs", {}],
    ["get_network_requests", {}],
    ["get_timeline", {}],
    ["mock_network", { url: "/word.json", status: 500 }],
    ["audit", { kind: "accessibility" }],
    ["audit", { kind: "performance" }],
    ["show_user", { text: "Done" }],
    ["navigate", { url: "reload" }, /navigated to \//],
  ];
  for (const [tool, args, expected = /./] of calls) {
    const { text } = await agent.call(tool, args);
    assert.match(text, expected, `${tool}: ${text}`);
    assert.match(text, /The tab is hidden/, `${tool}: ${text}`);
  }
  const { tools } = await agent.client.listTools();
  const untried = tools.filter(
    ({ name, inputSchema }) => inputSchema.properties.tab && !calls.some(([tool]) => tool === name),
  );
  assert.deepEqual(
    untried.map(({ name }) => name),
    [],
  );
});

test("in Firefox, a click that navigates at once is still answered", async () => {
  const own = await world.agent({ cwd: world.project("other") });
  const routes = {
    "/": `<button id="go" onclick="console.error('leaving'); location.href = '/next'">Go</button>`,
    "/next": "<script>console.error('arrived')</script>",
  };
  const { url } = await world.site(routes, { port: own.port });
  const profile = mkdtempSync(join(world.folder, "firefox-"));
  world.spawn(...PLAIN_BROWSERS.Firefox(profile, url), { env: { HOME: profile }, stdio: "ignore" });
  await world.tabAt(url);
  await own.call("wait_for", { selector: "#go" });
  const reply = await own.call("click", { selector: "#go", timeout: 30_000 });
  assert.deepEqual(reply.json, { tag: "button", id: "go" });
  assert.match(reply.notes, /^error "leaving"[\s\S]*^error "arrived"[\s\S]*^navigated to \/next/m);
});
