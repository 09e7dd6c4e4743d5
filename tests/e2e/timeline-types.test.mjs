import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";
import { PANEL_ON, panelOf } from "../harness/panel.mjs";

const PAGE = `<!doctype html><title>Shop</title>${PANEL_ON}<button id="buy">Buy</button><p></p><script>
  buy.onclick = async () => {
    console.info("buying");
    __devtool.log("in the cart", "warn", { items: 2 });
    document.querySelector("p").textContent = await (await fetch("/order")).text();
    new WebSocket("ws://" + location.host + "/live").onclose = () => null.total;
  };
</script>`;

const SERVER = `require("node:http")
  .createServer((request, response) => {
    if (request.url === "/order") console.log("order 7 placed");
    response.setHeader("content-type", request.url === "/" ? "text/html" : "text/plain");
    response.end(request.url === "/" ? ${JSON.stringify(PAGE)} : "Thanks");
  })
  .listen(0, "127.0.0.1", function () {
    console.log("http://localhost:" + this.address().port);
  });`;

const EXPECTED = {
  navigation: /^navigation load \/$/m,
  performance: /^performance "loaded in \d+ ms \(first byte \d+ ms, DOM ready \d+ ms\), \d+ resources"$/m,
  interaction: /^interaction "click button#buy 'Buy'"$/m,
  console: /^console info "buying"$/m,
  custom: /^custom warn "in the cart" \{"items":2\}$/m,
  http: /^http GET \/order 200 \d+ms$/m,
  process: /^process ".*order 7 placed"$/m,
  mutation: /^mutation "1 added in p"$/m,
  websocket: /^websocket warn "closed ws:\S+\/live 1006"$/m,
  error: /^error uncaught "TypeError: .*'total'/m,
  execution: /^execution "6 \* 7"$/m,
  response: /^response "42"$/m,
  screenshot: /^screenshot ".*\d/m,
  sketch: /^sketch "/m,
  panel_message: /^panel_message ".*Too plain/m,
  design_state: /^design_state "selected button#buy"$/m,
  design_request: /^design_request ".*Something bolder/m,
  design_chat: /^design_chat ".*Darker/m,
};

test("each of the 18 types is produced for real, and read back", async (t) => {
  const world = await useWorld(t);
  const files = { "package.json": JSON.stringify({ scripts: { dev: "node server.cjs" } }), "server.cjs": SERVER };
  const agent = await world.agent({ cwd: world.project("shop", files) });
  const timeline = async (args) => (await agent.call("get_timeline", args)).blocks[0].replace(/^\+\d+ /gm, "");
  assert.match((await agent.call("get_timeline")).text, /^No entries\.\nNo tab is connected/);

  const { url, proxyUrl } = await agent.json("proc", { action: "start" });
  assert.ok((await timeline()).includes(url), "a process is heard with no tab");

  const page = await world.open(proxyUrl);
  await Promise.all([page.waitForEvent("pageerror"), page.click("#buy")]);
  await agent.call("evaluate", { code: "6 * 7" });
  await agent.call("screenshot", { selector: "#buy" });
  const panel = await panelOf(page);
  await panel.open();
  await panel.sketch();
  await panel.send("Too plain");
  await panel.pick("#buy", "Design alternatives");
  await panel.send("Something bolder");
  await agent.call("show_user", { alternatives: [{ label: "Loud", html: "<button>BUY</button>" }] });
  await panel.shows(/Loud/);
  await panel.send("Darker");

  for (const [type, line] of Object.entries(EXPECTED)) {
    await eventually(async () => assert.match(await timeline({ types: [type] }), line));
  }
  const all = await timeline({ limit: 1000 });
  assert.equal(all.match(/^http GET \/order /gm).length, 1, "the page and the proxy both saw it");
  assert.doesNotMatch(all, /tabwire-ui|__devtool_metrics|^interaction .*Too plain/m);

  const { path } = await agent.json("get_timeline", { export: "jsonl" });
  const records = readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(new Set(records.map((record) => record.type)), new Set(Object.keys(EXPECTED)));
  assert.deepEqual(
    records,
    records.toSorted((a, b) => a.ts - b.ts),
  );
});
