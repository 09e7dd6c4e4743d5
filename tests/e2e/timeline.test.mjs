import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import validate from "har-validator";
import { WebSocketServer } from "ws";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

/** The lines, less their times. */
const lines = async (args) => (await agent.call("get_timeline", args)).blocks[0].replace(/^\+\d+ /gm, "").split("\n");

test("a click that breaks the page reads as a story, in time order", async (t) => {
  const routes = {
    "/app.js": `document.querySelector("button").onclick = async () => {
      const response = await fetch("/save", { method: "POST" });
      await response.text();
      document.querySelector("ul").innerHTML = "<li>One<li>Two";
      await new Promise((resolve) => setTimeout(resolve, 5));
      throw new Error("line one\\n+0 error forged");
    };`,
    "/save": (_, response) => response.writeHead(500).end('{"error":"disk full"}'),
  };
  const page = await world.page(`<button id="save"><b>Save</b></button><ul></ul><script src="/app.js"></script>`, {
    t,
    routes,
  });
  await Promise.all([page.waitForEvent("pageerror"), page.click("b")]);
  const types = ["interaction", "http", "mutation", "error"];
  const story = (await lines({ types })).map((line) => line.replace(/ \d+ms /, " "));
  assert.deepEqual(story, [
    `interaction "click button#save 'Save'"`,
    'http POST /save 500 got {"error":"disk full"}  from app.js:2',
    'mutation "2 added in ul"',
    'error unhandledrejection "Error: line one\\n+0 error forged"  from app.js:6',
  ]);

  assert.equal((await lines({ match: "DISK full" })).length, 1);
  const newest = await agent.call("get_timeline", { types, limit: 1 });
  assert.match(newest.notes, /Showing 1 of 4 entries; offset=1 gives older ones\. Failures among them: 1\./);
  assert.deepEqual(await lines({ types, limit: 1, offset: 1 }), [story[2]]);
  const since = Number(newest.notes.match(/Times are ms after (\d+)/)[1]);
  assert.deepEqual(await lines({ types, since }), [story[3]]);
  assert.match(await agent.error("get_timeline", { types: ["clicks"] }), /clicks.*interaction/);
});

test("loads and an app's own changes of address are recorded, each once", async (t) => {
  const page = await world.page("", { t, routes: { "/list": "" } });
  const first = new URL(page.url()).pathname;
  await page.evaluate(() => {
    history.pushState(null, "", "/item");
    history.replaceState({ kept: 1 }, "");
    history.replaceState(null, "", "/list");
    location.hash = "top";
  });
  await page.goBack();
  await page.reload();
  assert.deepEqual(
    await lines({ types: ["navigation"] }),
    [`load ${first}`, "push /item", "replace /list", "hash /list#top", "hash /list", "reload /list"].map(
      (it) => `navigation ${it}`,
    ),
  );
});

test("the user's input is recorded, but no secret and nothing that an agent did", async (t) => {
  const page = await world.page(
    `<form onsubmit="return false"><input id="name"><input id="a" type="password"><input id="ok" type="checkbox"><button>Go</button></form>
     <p style="height: 3000px">`,
    { t },
  );
  await page.click("#name");
  await page.keyboard.insertText("Ann");
  await page.keyboard.press("Tab");
  await page.evaluate(() => document.querySelector("#a").setAttribute("type", "text"));
  await page.keyboard.type("qzj");
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Enter");
  await agent.call("fill", { selector: "#name", value: "by an agent" });
  await agent.call("click", { selector: "#ok" });
  await agent.call("click", { selector: "button" });
  await page.mouse.wheel(0, 500);
  await eventually(async () =>
    assert.deepEqual(
      [...new Set(await lines({ types: ["interaction"] }))].filter((line) => !/scroll html to 0,(?!500)/.test(line)),
      [
        "click input#name",
        "input input#name 'Ann'",
        "key Tab in input#name",
        "input input#a (secret, not recorded)",
        "click button 'Go'",
        "submit form",
        "scroll html to 0,500",
      ].map((text) => `interaction "${text}"`),
    ),
  );
});

test("a large render is one line, and later changes are still seen", async (t) => {
  const page = await world.page("<table></table><p>old</p>", { t });
  await page.evaluate(() => {
    for (let row = 0; row < 10_000; row++) document.querySelector("table").append(document.createElement("tr"));
  });
  await lines();
  await page.evaluate(() => {
    Object.assign(document.querySelector("p"), { id: "note" }).firstChild.data = "new";
  });
  assert.deepEqual(await lines({ types: ["mutation"] }), [
    'mutation "200+ added in table"',
    'mutation "1 attributes changed, 1 texts changed in p#note"',
  ]);
});

test("the app's WebSocket frames are recorded, and Tabwire's are not", async (t) => {
  const site = await world.site({ "/": "" });
  new WebSocketServer({ server: site.server }).on("connection", (socket) =>
    socket.on("message", () => {
      socket.send(Buffer.alloc(3));
      socket.close(4001, "bye");
    }),
  );
  const page = await world.open(site.url);
  t.after(() => page.close());
  await page.evaluate(async () => {
    const socket = new WebSocket(`ws://${location.host}/chat`);
    socket.onopen = () => socket.send("hello");
    await new Promise((resolve) => socket.addEventListener("close", resolve));
  });
  const url = `ws://localhost:${site.port}/chat`;
  assert.deepEqual(await lines({ types: ["websocket"] }), [
    `websocket "opened ${url}"`,
    `websocket "sent ${url} hello"`,
    `websocket "received ${url} [binary, 3 bytes]"`,
    `websocket warn "closed ${url} 4001 bye"`,
  ]);
});

test("an export is an owner-only file of valid HAR or JSON Lines", async (t) => {
  const routes = { "/data.json": "[1]", "/never": () => {}, "/reset": (request) => request.socket.destroy() };
  const page = await world.page("", { t, routes });
  await page.evaluate(async () => {
    console.warn("kept", { whole: true });
    await (await fetch("/data.json?token=abc&q={a|b}^#part", { method: "POST", body: "sent" })).text();
    await Promise.allSettled([fetch("/reset"), fetch("http://[")]);
    fetch("/never");
  });
  const { path, entries } = await agent.json("get_timeline", { export: "har" });
  const har = JSON.parse(readFileSync(path, "utf8"));
  await validate.har(har);
  await assert.rejects(validate.har({ log: { ...har.log, entries: [{}] } }));
  const [{ request, response }, ...others] = har.log.entries;
  assert.deepEqual([entries, request.postData.text, response.status, response.content.text], [4, "sent", 200, "[1]"]);
  assert.match(request.url, /\/data\.json\?token=%5Bredacted:token:3ch:\w{6}%5D&q=%7Ba%7Cb%7D%5E$/);
  assert.deepEqual(
    others.map((entry) => entry.comment.split(":")[0]),
    ["TypeError", "TypeError", "pending"],
  );

  const jsonl = await agent.json("get_timeline", { export: "jsonl", types: ["console", "navigation"] });
  const records = readFileSync(jsonl.path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    records.map(({ version, type, args }) => [version, type, args]),
    [
      [1, "navigation", undefined],
      [1, "console", ["kept", { whole: true }]],
    ],
  );
  assert.ok(path.startsWith(world.home));
  if (process.platform !== "win32")
    for (const file of [path, jsonl.path]) assert.equal(statSync(file).mode & 0o777, 0o600);
});
