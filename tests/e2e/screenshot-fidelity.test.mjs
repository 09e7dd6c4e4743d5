// `screenshot` beside the browser's own picture of the same page.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGES } from "../apps/screenshots/pages.mjs";
import { ROUTES } from "../apps/screenshots/parts.mjs";
import { useWorld } from "../harness/index.mjs";
import { decodePng, differingShare, shifted } from "../harness/pixels.mjs";

const TOLERATED = 0.02;
const world = await useWorld();
const agent = await world.agent();
const shared = (type, route) => (request, response) => {
  response.setHeader("access-control-allow-origin", "*");
  if (typeof route === "function") route(request, response);
  else response.writeHead(200, { "content-type": type }).end(route);
};
const other = await world.site({
  ...ROUTES,
  "/font.woff2": shared("font/woff2", ROUTES["/font.woff2"]),
  "/font.css": shared("text/css", "@font-face { font-family: Brand; src: url(font.woff2); font-weight: 100 900 }"),
});

async function open(t, { body, browser, click, doctype = "<!doctype html>" }) {
  const head = `${doctype}${world.scriptTag()}<style>body { font: 16px sans-serif }</style><body>`;
  const options = { t, routes: ROUTES, viewport: { width: 800, height: 600 }, ...browser };
  const page = await world.page(head + body.replaceAll("OTHER", other.url), options);
  if (click) await page.click(click);
  await page.evaluate(async () => {
    await window.ready;
    for (const _ of ["laid out", "painted", "lazy content found"]) await new Promise(requestAnimationFrame);
    const inView = [...document.images].filter((image) => Math.abs(image.getBoundingClientRect().top) < innerHeight);
    await Promise.all([document.fonts.ready, ...inView.map((image) => image.decode())]);
  });
  return page;
}

/** The boxes of the elements that a reply lists, by their short names or their sources. */
async function listedBoxes(page, text) {
  const names = Array.from(text.matchAll(/^not drawn: "([^"]*)"/gm), ([, name]) => name);
  const selectors = names.map((name) => (name.startsWith("http") ? `[src="${name}"]` : name));
  return Promise.all(selectors.map((selector) => page.locator(selector).boundingBox({ timeout: 1000 })));
}

/** With SCREENSHOTS set to a folder, both pictures of each page are kept there. */
function keep(name, pictures) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const [kind, bytes] of Object.entries(pictures)) writeFileSync(join(folder, `${name}.${kind}.png`), bytes);
}

for (const [name, { args = {}, listed = [], ...setup }] of Object.entries(PAGES)) {
  test(`${name}: within 2% of the real pixels, but for what is listed`, async (t) => {
    const page = await open(t, setup);
    const { text, images } = await agent.call("screenshot", args);
    const boxes = await listedBoxes(page, text);
    const expected = await Promise.all(listed.map((selector) => page.locator(selector).boundingBox()));
    const pictures = {
      drawn: Buffer.from(images[0].data, "base64"),
      real: await (args.selector ? page.locator(args.selector).screenshot() : page.screenshot(args)),
    };
    keep(name, pictures);
    const [drawn, real] = [pictures.drawn, pictures.real].map(decodePng);
    assert.deepEqual([drawn.width, drawn.height], [real.width, real.height]);
    const share = differingShare(real, drawn, boxes);
    t.diagnostic(`${(share * 100).toFixed(2)}% differ`);
    assert.ok(share <= TOLERATED, `${(share * 100).toFixed(2)}% differ. ${text}`);
    assert.deepEqual(boxes, expected, text);
    assert.ok(differingShare(real, shifted(real, 6), boxes) > TOLERATED, "the page is too plain to show a shift");
  });
}
