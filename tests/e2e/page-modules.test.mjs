// The page script's lazy modules, and the errors that it swallows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const site = await world.site({ "/": "<button>Save</button>" });

async function newPage(t) {
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  return page;
}

test("a module that failed to load is asked for again, and the audits of __devtool need none", async (t) => {
  const page = await newPage(t);
  await page.route("**/tabwire/*-chunk.js*", (route) => route.abort());
  await page.goto(`${site.url}/?blocked`);
  await world.tabAt(page.url());
  assert.match(await agent.error("snapshot"), /could not load a module/);
  assert.equal(await page.evaluate(() => __devtool.auditAccessibility().count), 0);
  assert.deepEqual(await agent.json("get_console_logs"), []);
  await page.unrouteAll();
  assert.match((await agent.call("snapshot")).text, /button "Save"/);
});

test("swallowed errors go to the hub, each once, bounded in number and size", async (t) => {
  const page = await newPage(t);
  const frames = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => frames.push(JSON.parse(payload))));
  await page.goto(`${site.url}/?failing`);
  await world.tabAt(page.url());
  await page.evaluate(() => {
    // Tabwire resolves each request's URL.
    let calls = 0;
    window.URL = class {
      constructor() {
        throw new Error(`failure ${calls++ >> 1} ${"long ".repeat(1000)}`);
      }
    };
    for (let index = 0; index < 60; index++) new XMLHttpRequest().open("GET", "/");
    console.log("done");
  });
  await eventually(() => frames.some((frame) => JSON.stringify(frame).includes('"done"')));
  const messages = frames.filter(({ type }) => type === "debug").map(({ message }) => message);
  assert.deepEqual(
    messages.map((message) => /failure (\d+)/.exec(message)[1]),
    Array.from({ length: 20 }, (_, index) => `${index}`),
  );
  assert.ok(messages.every((message) => message.length < 1100));
});
