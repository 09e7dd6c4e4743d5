// What the pages for screenshots are made of. Each part is dense, so that a shift or an omission changes many pixels.
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";

const WORDS = "order invoice shipped to the harbour on Monday with twelve crates of oranges and a late fee".split(" ");

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
export const colour = (index) => `hsl(${index * 67} 70% ${index % 2 ? 38 : 72}%)`;
export const words = (count, seed = 0) => times(count, (index) => `${WORDS[(index * 7 + seed * 3) % WORDS.length]} `);
export const stripes = (index) =>
  `repeating-linear-gradient(45deg, ${colour(index)} 0 14px, ${colour(index + 1)} 0 28px)`;

export const rows = (count, css = "") =>
  times(
    count,
    (index) => `<div style="padding:5px;background:${colour(index)};${css}">${index} ${words(7, index)}</div>`,
  );
export const tiles = (count, css = () => "") =>
  times(
    count,
    (index) =>
      `<div style="display:inline-block;width:130px;height:90px;margin:10px;background:${stripes(index)};${css(index)}">${words(2, index)}</div>`,
  );
export const article = (count) =>
  times(
    count,
    (index) =>
      `<section><h2 style="background:${colour(index)}">${words(4, index)}</h2><p>${words(45, index)}</p></section>`,
  );

export const onLoad = (code) => `<script>window.ready = new Promise((resolve) => addEventListener("load", resolve))
  .then(async () => { ${code} })</script>`;

function picture() {
  const image = new PNG({ width: 200, height: 120 });
  for (let at = 0; at < 200 * 120; at++) {
    const [x, y] = [at % 200, Math.floor(at / 200)];
    image.data.set([((x >> 4) + (y >> 4)) % 2 ? 230 : 30, x, y * 2, 255], at * 4);
  }
  return PNG.sync.write(image);
}

const bytes = (type, body, headers) => (_, response) =>
  response.writeHead(200, { "content-type": type, ...headers }).end(body);
const font = new URL("../../node_modules/next/dist/next-devtools/server/font/geist-mono-latin.woff2", import.meta.url);

export const ROUTES = {
  "/picture.png": bytes("image/png", picture()),
  "/shared.png": bytes("image/png", picture(), { "access-control-allow-origin": "*" }),
  "/font.woff2": bytes("font/woff2", readFileSync(font)),
  "/sprite.svg":
    '<svg xmlns="http://www.w3.org/2000/svg"><symbol id="star" viewBox="0 0 10 10"><path d="M5 0l3 10L0 4h10l-8 6z"/></symbol></svg>',
  "/rows": `<!doctype html><body style="font:16px sans-serif">${rows(60)}`,
  "/app": `<!doctype html><header style="position:fixed;inset:0 0 auto;height:50px;background:${stripes(2)}"></header>
    ${article(12)}<iframe src="/rows"></iframe>`,
};
