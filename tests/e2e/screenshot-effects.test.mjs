// What a screenshot does to the page, and what the panel's pictures show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PAGES } from "../apps/screenshots/pages.mjs";
import { ROUTES } from "../apps/screenshots/parts.mjs";
import { useWorld } from "../harness/index.mjs";
import { PANEL_ON, panelOf } from "../harness/panel.mjs";
import { decodePng, differingShare } from "../harness/pixels.mjs";

const world = await useWorld();
const agent = await world.agent();

test("a sketch on a page scrolled past a frame lies over the rows that were on the screen", async (t) => {
  const { body } = PAGES["a page scrolled past a frame"];
  const page = await world.page(PANEL_ON + body, { t, routes: ROUTES, viewport: { width: 900, height: 600 } });
  await page.evaluate(() => window.ready);
  const real = decodePng(await page.screenshot({ style: "tabwire-ui { display: none !important }" }));
  const panel = await panelOf(page);
  await panel.open();
  await panel.sketch([200, 100], [300, 200]);
  await panel.send("This row");
  const { images } = await agent.call("get_user_messages", { wait: 40_000 });
  assert.ok(differingShare(real, decodePng(Buffer.from(images[0].data, "base64"))) <= 0.02);
});

test("a screenshot connects no custom element, runs no handler, and neither loads nor changes a frame", async (t) => {
  let loads = 0;
  const counted = (_, response) => response.end(`<!doctype html><p style="height:900px">${++loads}`);
  const page = await world.page(
    `<script>window.seen = [];
    customElements.define("user-card", class extends HTMLElement { connectedCallback() { seen.push("connected") } })</script>
    <user-card>Ann</user-card><img src="/picture.png" onload="seen.push('image')"><iframe src="/counted"></iframe>
    <iframe src="/counted" hidden></iframe><div style="height:2000px"></div><iframe src="/counted"></iframe>`,
    { t, routes: { ...ROUTES, "/counted": counted } },
  );
  await page.evaluate(() => {
    seen.length = 0;
    new MutationObserver(() => seen.push("frame")).observe(frames[0].document.head, { childList: true });
  });
  await agent.call("screenshot");
  await page.evaluate(() => fetch("/picture.png").then(() => new Promise(requestAnimationFrame)));
  assert.deepEqual([await page.evaluate(() => seen), loads], [[], 3]);
});

test("text that the page shows as dots, or a scrolled secret field holds, does not change the picture", async (t) => {
  const page = await world.page(
    `<style>input { -webkit-text-security: disc } textarea { font: 20px monospace }</style>
    <input name="answer"><textarea name="secret"></textarea>`,
    { t },
  );
  const filled = async (letter) => {
    await page.$$eval(
      "input,textarea",
      ([input, area], text) => {
        input.value = text.repeat(4);
        Object.assign(area, { value: text.repeat(300), scrollTop: 30 });
      },
      letter,
    );
    return (await agent.call("screenshot")).images[0].data;
  };
  assert.ok((await filled("W")) === (await filled("i")));
});
