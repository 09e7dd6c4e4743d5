// Pages whose screenshots are compared with the browser's own. OTHER stands for a second origin.
// `args` are those of `screenshot`, `browser` the options of the page, and `listed` the elements that the reply must name.
import { article, colour, onLoad, rows, stripes, tiles, times, words } from "./parts.mjs";

const scrolled = (top, left = 0) => onLoad(`scrollTo(${left}, ${top})`);
const table = (count) => `<table style="border-collapse:collapse;width:100%">
  <thead><tr>${times(4, (index) => `<th style="position:sticky;top:0;background:#123;color:#fff;padding:12px">${words(1, index)}`)}
  <tbody>${times(count, (row) => `<tr>${times(4, (cell) => `<td style="padding:3.3px;border:1px solid;background:${colour(row + cell)}">${words(row === 2 && cell === 1 ? 7 : 1, row + cell)}`)}`)}</table>`;
const webgl = (options, repeat) => `<canvas id="scene" width="500" height="300"></canvas>${rows(10)}<script>
  const gl = scene.getContext("webgl", ${JSON.stringify(options)});
  gl.enable(gl.SCISSOR_TEST);
  (function paint() {
    for (let index = 0; index < 10; index++) {
      gl.scissor(index * 50, 0, 50, 300);
      gl.clearColor(index % 2, index / 10, 0.5, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    if (${repeat}) requestAnimationFrame(paint);
  })();</script>`;
const video = (attributes) =>
  `<video id="film" muted ${attributes}></video>${rows(10)}${onLoad(`
  const pen = Object.assign(document.createElement("canvas"), { width: 320, height: 240 }).getContext("2d");
  film.srcObject = pen.canvas.captureStream();
  for (let index = 0; index < 8; index++) {
    pen.fillStyle = index % 2 ? "navy" : "orange";
    pen.fillRect(0, index * 30, 320, 30);
  }
  await film.play();
  film.pause();`)}`;
const images = (count, attributes) => times(count, () => `<img ${attributes}>`);

export const PAGES = {
  "an article": { body: article(8) },
  "a scrolled article with fractional heights": {
    body: `<style>body { line-height: 1.37 } h2 { margin: 1.13em 0 }</style>${article(80)}${scrolled(7000)}`,
  },
  "a page scrolled past a frame": { body: `<h1>Top</h1><iframe src="/rows"></iframe>${rows(80)}${scrolled(900)}` },
  "a page scrolled past inline media, controls and floats": {
    body: `Text <iframe src="OTHER/rows"></iframe> and <canvas></canvas><br><video></video> <button>Go</button><br>
      <img src="/picture.png" style="float:left"><input> <object data="/picture.png"></object><p>${words(90)}</p>${rows(80)}${scrolled(1300)}`,
  },
  "a page scrolled sideways": { body: `<div style="width:2400px">${tiles(200)}</div>${scrolled(400, 700)}` },
  "sticky headings": {
    body: `${times(8, (index) => `<section><h2 style="position:sticky;top:0;margin:0;padding:20px;background:${stripes(index)}">${words(3)}</h2>${rows(14)}</section>`)}${scrolled(1130)}`,
  },
  "fixed parts, above and below the content": {
    body: `<div style="position:fixed;inset:0;z-index:-1;background:${stripes(3)}"></div>
      <div style="position:relative;z-index:1"><nav style="position:fixed;z-index:99;inset:0 auto 0 0;width:260px">${rows(12)}</nav></div>
      <main style="position:relative;z-index:2;margin-left:150px;width:400px">${rows(90)}</main>
      <aside style="position:fixed;z-index:3;left:70%;bottom:10px;transform:translateX(-50%)">${rows(4)}</aside>${scrolled(700)}`,
  },
  "an app shell with scrolled panes": {
    body: `<style>body { margin: 0; height: 100vh; display: flex; overflow: hidden } nav, main { overflow: auto; position: relative }</style>
      <nav id="menu" style="width:240px;display:flex;flex-direction:column;gap:6px">${rows(50)}</nav>
      <main id="pane" style="flex:1;display:grid;grid-template-columns:1fr 1fr;gap:9px;padding:14px">${rows(120)}
        <div style="position:absolute;top:700px;right:30px">${tiles(2)}</div></main>
      ${onLoad("menu.scrollTop = 333; pane.scrollTop = 610")}`,
  },
  "a carousel, a reversed chat and scrolled text": {
    body: `<div id="strip" style="display:flex;overflow:auto">${tiles(30, () => "flex:none")}</div>
      <div id="chat" style="display:flex;flex-direction:column-reverse;height:200px;overflow:auto">${rows(40)}</div>
      <pre id="log" style="height:90px;overflow:auto;font-size:22px">${times(40, (index) => `${words(8, index)}\n`)}</pre>
      <textarea id="draft" style="width:700px;height:120px;font:bold 30px serif">${words(200)}</textarea>
      ${onLoad("strip.scrollLeft = 820; chat.scrollTop = -215; log.scrollTop = 300; draft.scrollTop = 190")}`,
  },
  "a pane of 2,000 numbered rows": {
    body: `<ol id="pane" start="5" style="height:540px;overflow:auto;font-size:24px;padding-left:110px">
      ${times(2000, (index) => `<li style="margin:3.3px;background:${colour(index)}">${words(4, index)}`)}</ol>${onLoad("pane.scrollTop = 31000")}`,
  },
  "a long flex column that is centred": {
    body: `<div style="display:flex;flex-direction:column;justify-content:center;align-items:center;gap:5px">${rows(90)}</div>${scrolled(800)}`,
  },
  "a virtual list": {
    body: `<div id="list" style="height:560px;overflow:auto"><div style="height:90000px;position:relative">
      ${times(24, (index) => `<div style="position:absolute;width:100%;height:30px;transform:translateY(${39960 + index * 30}px);background:${colour(index)}">${words(6, index)}</div>`)}
      </div></div>${onLoad("list.scrollTop = 40011")}`,
  },
  "a scrolled table with a sticky head": { body: `${table(200)}${scrolled(2500)}` },
  "a table in a scrolled pane": {
    body: `<div id="pane" style="height:500px;overflow:auto">${table(100)}</div>${onLoad("pane.scrollTop = 900")}`,
  },
  "a modal dialog": {
    body: `${article(8)}<dialog id="ask">${rows(8)}<button>OK</button></dialog>${onLoad("ask.showModal()")}`,
  },
  "a dialog with a blurred backdrop on a scrolled page": {
    body: `<style>::backdrop { background: #0038; backdrop-filter: blur(8px) }</style>
      <div style="transform:scale(.5);overflow:hidden;height:20px;opacity:.3"><dialog id="ask">${rows(8)}</dialog></div>
      ${rows(90)}${onLoad("ask.showModal(); scrollTo(0, 800)")}`,
  },
  "dialogs opened against the order of the document": {
    body: `<style>::backdrop { background: #0006 }</style>${article(8)}<dialog id="second">${tiles(2)}</dialog>
      <dialog id="first" style="width:600px">${rows(14)}</dialog>${onLoad("first.showModal(); second.showModal()")}`,
  },
  "popovers, one of them anchored": {
    body: `${rows(30)}<button style="anchor-name:--menu;margin-left:60px">Menu</button>${rows(40)}
      <div id="menu" popover="manual" style="position-anchor:--menu;position-area:bottom span-right;margin:0">${tiles(2)}</div>
      <div id="tip" popover>${rows(5)}</div>${onLoad("scrollTo(0, 800); menu.showPopover(); tip.showPopover()")}`,
  },
  "a dialog in a shadow root": {
    body: `${article(8)}<div id="host"><template shadowrootmode="open"><style>::backdrop { background: #f008 }</style>
      <dialog><slot></slot></dialog></template>${rows(8)}</div>${onLoad('host.shadowRoot.querySelector("dialog").showModal()')}`,
  },
  "an element in full screen": {
    body: `${article(8)}<div style="width:200px;margin:50px" onclick="window.ready = this.requestFullscreen()" id="stage">${tiles(8)}</div>`,
    click: "#stage",
  },
  "scrolled and nested frames": {
    body: `<iframe src="/app" style="width:440px;height:500px;padding:12px;border:6px solid"></iframe>
      <iframe src="/rows" width="280" height="400" style="transform:rotate(4deg) scale(.8)"></iframe>
      ${onLoad("frames[0].scrollTo(0, 1e5); frames[1].scrollTo(0, 410)")}`,
  },
  "a frame of another origin": {
    body: `${rows(3)}<iframe id="ad" src="OTHER/rows" width="400" height="200"></iframe>${rows(12)}`,
    listed: ["#ad"],
  },
  "web components": {
    body: `<script>customElements.define("order-card", class extends HTMLElement {
      constructor() {
        super();
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(":host { display: flex; gap: 8px; margin: 6px; border: 4px solid teal } b::before { content: '# ' } ::slotted(div) { flex: 1 } b { background: gold }");
        this.attachShadow({ mode: "open" }).innerHTML = '<b part="title"><slot name="title">None</slot></b><slot></slot>';
        this.shadowRoot.adoptedStyleSheets = [sheet];
      }
    })</script><style>::part(title) { padding: 12px }</style>
    ${times(30, (index) => `<order-card>${rows(2)}<i slot="title">${index}</i></order-card>`)}${scrolled(500)}`,
  },
  "a fixed part of a shadow root that is far below": {
    body: `${rows(60)}<div style="height:40px"><div><template shadowrootmode="open">
      <aside style="position:fixed;top:200px;left:300px">${rows(6)}</aside></template></div></div>`,
    listed: ["aside"],
  },
  "a closed shadow root": {
    body: `<script>customElements.define("pay-form", class extends HTMLElement {
      constructor() { super(); this.attachShadow({ mode: "closed" }).innerHTML = '${rows(6)}' }
    })</script>${rows(3)}<pay-form style="display:block"></pay-form>${rows(12)}`,
    listed: ["pay-form"],
  },
  "forms and native controls": {
    body: `<style>form { zoom: 1.4; accent-color: crimson } fieldset { background: ${colour(2)} }</style><form>${times(
      3,
      (index) => `<fieldset><legend>${words(2, index)}</legend><input value="${words(2)}"> <input placeholder="City">
        <input type="checkbox" checked> <input type="radio" checked> <input type="range"> <input type="date" value="2024-05-06">
        <input type="color" value="#0088ff"> <select><option>One<option selected>Two</select> <progress value=".6"></progress>
        <meter value=".8"></meter> <input type="file"> <button disabled>Send</button>
        <details ${index ? "" : "open"}><summary>More</summary>${rows(2)}</details></fieldset>`,
    )}</form>`,
  },
  "a canvas": {
    body: `<canvas id="chart" width="300" height="150" style="width:600px;border:9px solid;padding:12px"></canvas>${rows(9)}<script>
      const pen = chart.getContext("2d");
      for (let bar = 0; bar < 10; bar++) { pen.fillStyle = bar % 2 ? "teal" : "tomato"; pen.fillRect(bar * 30, bar * 9, 30, 150) }</script>`,
  },
  "WebGL that draws every frame": { body: webgl({}, true) },
  "WebGL that keeps its buffer": { body: webgl({ preserveDrawingBuffer: true }, false) },
  "WebGL that drew once": { body: webgl({}, false), listed: ["#scene"] },
  "opaque WebGL that drew once": { body: webgl({ alpha: false }, false), listed: ["#scene"] },
  "a video that covers its box": { body: video('style="width:700px;height:300px;object-fit:cover"') },
  "a video with controls": { body: video("controls"), listed: ["#film"] },
  SVG: {
    body: `<style>.bar { fill: url(#fade); stroke: #000; stroke-width: 3 }</style>
      <svg width="0" height="0"><linearGradient id="fade"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient></svg>
      ${rows(30)}<svg viewBox="0 0 400 180">${times(12, (index) => `<rect class="bar" x="${index * 33}" y="${index * 9}" width="24" height="170"/>`)}
      <text x="200" y="30" font-size="24">Sales</text><foreignObject x="10" y="100" width="200" height="70">${rows(2)}</foreignObject></svg>
      ${times(10, (index) => `<svg width="140" height="140" fill="${colour(index)}"><use href="/sprite.svg#star"/></svg>`)}${scrolled(850)}`,
  },
  "a web font": {
    body: `<style>@font-face { font-family: Brand; src: url(/font.woff2); font-weight: 100 900 } p { font: 800 34px Brand }</style><p>${words(120)}`,
  },
  "a font of another origin's style sheet": {
    body: `<link rel="stylesheet" href="OTHER/font.css"><p style="font:800 34px Brand">${words(120)}`,
  },
  "a font that a script made from bytes": {
    body: `${rows(12)}<p id="title" style="font:800 34px Brand">${words(20)}</p>
      ${onLoad('document.fonts.add(await new FontFace("Brand", await (await fetch("/font.woff2")).arrayBuffer()).load())')}`,
    listed: ["#title"],
  },
  "pseudo-elements and counters": {
    body: `<style>ol { font-size: 26px; padding-left: 70px; counter-reset: step } li { counter-increment: step 3; position: relative }
      li::marker { color: red; font-weight: bold } li::before { content: counter(step, upper-roman); background: navy; color: #fff; padding: 0 20px }
      li::after { content: ""; position: absolute; right: 0; width: 120px; height: 18px; background: ${stripes(1)} }</style>
      <ol>${times(70, (index) => `<li>${words(3, index)}`)}</ol>${scrolled(900)}`,
  },
  "clamped and cut text": {
    body: `<style>p { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; font-size: 24px }
      h2 { white-space: nowrap; overflow: hidden; text-overflow: ellipsis; width: 180px }</style>${article(8)}`,
  },
  transforms: {
    body: `<div style="perspective:500px">${tiles(25, (index) => ["rotate:20deg", "transform:rotateY(50deg)", "scale:1.3 .6", "transform:skewX(20deg)", "translate:20% 15px"][index % 5])}</div>`,
  },
  "filters, masks and clip paths": {
    body: tiles(
      25,
      (index) =>
        [
          "filter:blur(4px)",
          "filter:invert(1) drop-shadow(8px 8px #000)",
          "clip-path:circle(40%)",
          "mask:linear-gradient(#000,#0000)",
          "opacity:.5;box-shadow:0 0 12px 6px",
        ][index % 5],
    ),
  },
  "a frosted header over scrolled content": {
    body: `<header style="position:sticky;top:0;height:220px;backdrop-filter:blur(12px) saturate(2);background:#fff3">${words(9)}</header>${tiles(80)}${scrolled(500)}`,
  },
  "frosted cards under a frosted overlay": {
    body: `<body style="background:url(/picture.png)">${tiles(15, () => "background:#fff4;backdrop-filter:blur(6px);border-radius:20px")}
      <div style="position:fixed;inset:150px 0 0;backdrop-filter:grayscale(1)"></div>
      <div style="position:fixed;top:300px;left:200px">${rows(5)}</div>`,
  },
  "blend modes": {
    body: `<div style="background:${stripes(4)}">${tiles(25, (index) => `mix-blend-mode:${["multiply", "difference", "screen"][index % 3]}`)}</div>`,
  },
  "animations in mid-flight": {
    body: `<style>@keyframes slide { to { transform: translateX(90px) rotate(40deg); opacity: .4 } } div:nth-child(odd) { animation: slide 100s }</style>
      ${tiles(25)}${onLoad(`for (const tile of document.querySelectorAll("div:nth-child(even)")) tile.animate({ scale: 0.2 }, 1e5);
        for (const animation of document.getAnimations()) { animation.pause(); animation.currentTime = 4e4 }`)}`,
  },
  "a dark colour scheme": {
    body: `<meta name="color-scheme" content="light dark"><input value="Dark"><button>Save</button>${article(4)}<iframe src="/rows"></iframe>`,
    browser: { colorScheme: "dark" },
  },
  "a background that the body gives to a short page": {
    body: `<style>body { margin: 40px; background: url(/picture.png) }</style>${rows(4)}`,
  },
  "a fixed background on a scrolled page": {
    body: `<style>html { background: url(/picture.png) center / cover fixed }</style><div style="width:50%">${rows(70)}</div>${scrolled(600)}`,
  },
  "right-to-left text, scrolled sideways": {
    body: `<script>document.dir = "rtl"</script><div style="width:1500px"><p style="font-size:30px">${times(40, () => "שלום עולם مرحبا ")}</p>${tiles(60)}</div>${scrolled(60, -300)}`,
  },
  "vertical text": {
    body: `<div id="pane" style="writing-mode:vertical-rl;height:560px;width:760px;overflow:auto">${article(20)}</div>${onLoad("pane.scrollLeft = -900")}`,
  },
  "a grid with spans and a subgrid": {
    body: `<div style="display:grid;grid-template-columns:repeat(auto-fill,minmax(170px,1fr));gap:7px;grid-auto-flow:dense">
      ${times(90, (index) => `<div style="grid-column:span ${1 + (index % 2)};grid-row:span 2;display:grid;grid-template-rows:subgrid">${rows(2)}</div>`)}</div>${scrolled(1500)}`,
  },
  "columns of text": { body: `<div style="columns:3;column-rule:4px solid">${article(24)}</div>${scrolled(900)}` },
  "content-visibility": {
    body: `<style>section { content-visibility: auto; contain-intrinsic-size: auto 90px }</style>${article(80)}${scrolled(3000)}`,
  },
  "lazy and responsive images": {
    body: `${images(200, 'loading="lazy" srcset="/picture.png 1x" width="180" height="140" style="object-fit:cover"')}${scrolled(3000)}`,
  },
  "images of another origin": {
    body: `${images(3, 'src="OTHER/shared.png"')}<img id="logo" src="OTHER/picture.png">${rows(12)}`,
    listed: ["#logo"],
  },
  "selected text": {
    body: `<style>::selection { background: navy; color: gold }</style>${article(8)}${onLoad('getSelection().selectAllChildren(document.querySelector("p"))')}`,
  },
  "a page in quirks mode": { doctype: "<!doctype quirks>", body: `${table(12)}${article(20)}${scrolled(200)}` },
  "a device pixel ratio of 2": {
    body: `${article(20)}${scrolled(700)}`,
    browser: { deviceScaleFactor: 2, viewport: { width: 400, height: 500 } },
  },
  "an element under a fixed bar": {
    body: `<div style="position:fixed;inset:0 0 auto;height:200px;background:#0008"></div>${rows(30)}<div id="card" style="width:500px">${tiles(9)}</div>${rows(30)}${scrolled(800)}`,
    args: { selector: "#card" },
  },
  "an element below the fold": {
    body: `<iframe src="/rows"></iframe>${article(20)}<div id="card" style="width:500px">${tiles(9)}</div>`,
    args: { selector: "#card" },
  },
  "the full page": {
    body: `<header style="position:sticky;top:0">${rows(2)}</header>${article(6)}<iframe src="/rows"></iframe>${table(12)}
      <div style="position:fixed;right:0;bottom:0">${tiles(2)}</div>`,
    args: { fullPage: true },
  },
};
