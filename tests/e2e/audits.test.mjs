import assert from "node:assert/strict";
import { test } from "node:test";
import { PLANS, placeOf, plansApp } from "../apps/plans/site.mjs";
import { useWorld } from "../harness/index.mjs";
import { PANEL_ON, panelOf } from "../harness/panel.mjs";

const world = await useWorld();
const plans = await plansApp(world);
const agent = await world.agent({ cwd: plans.cwd });
const site = await world.site({ "/blank": "", "/other.css": "p { color: red !important }" });
const blank = await world.open(`${site.url}/blank`);

const FUNCTIONS = {
  dom: "auditDOMComplexity",
  css: "auditCSS",
  security: "auditSecurity",
  quality: "auditPageQuality",
  accessibility: "auditAccessibility",
};
const HEAD = `<title>Shop</title><meta name="viewport" content="width=device-width"><meta name="description" content="A shop">`;
const wellBuilt = (body = "") => `<!doctype html><html lang="en"><head>${world.scriptTag()}${HEAD}</head><body><main>
<h1>Shop</h1>${body}</main></body></html>`;
const run = (page, kind) => page.evaluate((name) => window.__devtool[name](), FUNCTIONS[kind]);
const typesOf = ({ issues }) => issues.map(({ type }) => type);

/** Asserts that the page breaks just this rule, once for each element marked `data-bad`, or else once. */
async function assertTrips(page, kind, type) {
  const { issues } = await run(page, kind);
  const marked = await page.locator("[data-bad]").count();
  assert.deepEqual(typesOf({ issues }), Array(marked || 1).fill(type));
  for (const { selector, severity, message } of issues) {
    assert.match(`${severity} ${message}`, /^(error|warning|info) \w+ /);
    assert.equal(await page.locator(marked ? `${selector}[data-bad]` : selector).count(), 1, selector);
  }
}

const fill = (page, html) => page.evaluate((html) => document.documentElement.setHTMLUnsafe(html), html);
const styled = (count) => `<p style="color: red">a</p>`.repeat(count);
const important = (count) => "p { margin: 0 !important }".repeat(count);

const RULES = [
  [
    "css",
    "excessive-inline-styles",
    styled(11),
    `${styled(10)}<p style="">a</p><svg style="fill: red">${'<path style="fill: red"/>'.repeat(20)}</svg>`,
  ],
  [
    "css",
    "excessive-important",
    `<style data-bad>${important(3)} @media screen { div { ${important(2)} } }</style><p style="top: 0 ! important">`,
    `<style>${important(5)} /* !important */ p::after { content: "!important" }</style>`,
  ],
  [
    "security",
    "insecure-form",
    `<form data-bad action="HTTP://shop.example/pay"><input name="action"></form><form><button data-bad formaction="http://shop.example/">a</button></form>`,
    `<form></form><form action="/pay"></form><form action="https://shop.example/"></form><form action="http://localhost:1/"></form><form action="http://api.test/"></form>`,
  ],
  [
    "security",
    "missing-noopener",
    `<a data-bad href="/a" target="_blank">a</a><a data-bad href="/a" target="_BLANK" rel="nofollow">a</a>`,
    `<a href="/a" target="_blank" rel="nofollow noopener">a</a><a href="/a" target="_blank" rel="noreferrer">a</a><a href="/a">a</a>`,
  ],
  [
    "security",
    "password-autocomplete",
    `<input data-bad type="password"><form autocomplete="off"><input data-bad type="password" autocomplete="on"></form>`,
    `<form autocomplete="off"><input type="password"></form><input type="password" autocomplete="section-a current-password webauthn">`,
  ],
  [
    "accessibility",
    "missing-alt",
    `<img data-bad width="9">`,
    `<img alt=""><img alt="Logo"><img role="presentation"><img aria-label="Logo"><img hidden><p aria-hidden="true"><img></p>`,
  ],
  [
    "accessibility",
    "missing-label",
    `<input data-bad placeholder="Name"><select data-bad></select><label><textarea data-bad></textarea></label><input data-bad aria-labelledby="none">`,
    `<label>A <input></label><label for="b">B</label><input id="b"><input aria-label="C"><p id="d">D</p><input aria-labelledby="d"><input type="hidden"><input type="submit">`,
  ],
  [
    "accessibility",
    "missing-button-name",
    `<button data-bad><svg></svg></button><div data-bad role="button"></div><button data-bad><i aria-hidden="true">x</i><i hidden>Close</i></button><input data-bad type="button">`,
    `<button><b>Save</b></button><button aria-label="Close"></button><button><img alt="Go"></button><button><svg><title>Go</title></svg></button><input type="reset">`,
  ],
  [
    "accessibility",
    "missing-href",
    `<a data-bad>More</a>`,
    `<a href="">More</a><a id="top"></a><a role="button" tabindex="0">More</a>`,
  ],
  [
    "accessibility",
    "missing-link-text",
    `<a data-bad href="/"><img alt=""></a>`,
    `<a href="/"><img alt="Home"></a><a href="/" title="Home"></a>`,
  ],
  ["quality", "multiple-h1", `<h1 data-bad>Again</h1>`, `<h1 hidden>Narrow screens</h1><h2>Part</h2>`],
];

for (const [kind, type, bad, good] of RULES) {
  test(`${type} is found where it is, and only there`, async () => {
    await fill(blank, `${HEAD}<h1>Shop</h1>${bad}`);
    await assertTrips(blank, kind, type);
    await fill(blank, `${HEAD}<h1>Shop</h1>${good}`);
    assert.deepEqual((await run(blank, kind)).issues, []);
  });
}

for (const [type, part, instead] of [
  ["missing-viewport", /<meta name="viewport".*?>/, ""],
  ["missing-description", "A shop", " "],
  ["missing-h1", "<h1>Shop</h1>", ""],
  ["missing-lang", ' lang="en"', ""],
  ["missing-title", "<title>Shop</title>", "<title> </title>"],
]) {
  test(`${type} is found`, async (t) => {
    await assertTrips(await world.page(wellBuilt().replace(part, instead), { t }), "quality", type);
  });
}

test("mixed content is found on an https page alone", async (t) => {
  const plain = `http://assets.test:${site.port}`;
  const loads = `<img data-bad src="${plain}/a.png"><img data-bad srcset="/a.png 1x, ${plain}/b.png 2x"><link data-bad rel="stylesheet" href="${plain}/a.css">`;
  const fine = `<img src="/a.png"><a href="${plain}/">a</a><link rel="canonical" href="${plain}/"><form action="/pay"></form>`;
  const hub = `http://127.0.0.1:${world.port}`;
  const script = await (await fetch(`${hub}/tabwire.js`)).text();
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  await page.addInitScript(`window.TABWIRE_URL = "${hub}"; ${script}`);
  await page.route("**", (route) =>
    route.fulfill({ contentType: "text/html", body: world.scriptTag() + loads + fine }),
  );
  await page.goto(`https://shop.test:${site.port}/`);
  await assertTrips(page, "security", "mixed-content");
  await page.goto(`http://shop.test:${site.port}/`);
  assert.deepEqual((await run(page, "security")).issues, []);
});

for (const host of ["localhost", "shop.test"]) {
  test(`a well-built login page on ${host} has no findings, with the panel open`, async (t) => {
    const origin = `http://${host}:${site.port}`;
    const fields = ["off", "current-password", "new-password"].map(
      (value) => `<p><label>${value} <input type="password" autocomplete="${value}"></label></p>`,
    );
    site.routes["/login"] =
      wellBuilt(`${PANEL_ON}<img alt=""><svg aria-hidden="true">${'<g style="fill: red"/>'.repeat(12)}</svg>
<form action="${origin}/login"><input type="hidden" name="id">${fields.join("")}<button>Sign in</button></form>`);
    const page = await world.open(`${origin}/login`);
    t.after(() => page.close());
    await (await panelOf(page)).open();
    const expected = {
      css: { issues: [], inlineStyleCount: 0, importantCount: 0, stylesheetCount: 0 },
      security: { issues: [], count: 0, errors: 0, warnings: 0 },
      quality: { issues: [], count: 0, title: "Shop", lang: "en", viewport: "width=device-width" },
      accessibility: { issues: [], count: 0, errors: 0, warnings: 0 },
    };
    for (const [kind, result] of Object.entries(expected)) {
      assert.deepEqual(await run(page, kind), result);
      assert.deepEqual((await agent.call("audit", { kind })).blocks, [JSON.stringify(result)]);
    }
  });
}

test("the DOM audit counts the app's elements, in shadow roots too, and none of Tabwire's", async (t) => {
  const shadow = `<template shadowrootmode="open"><p id="b"><a href="/">a</a></p></template>`;
  const body = `${PANEL_ON}<style></style><form id="a"><input name="id" id="a"></form><img id="b"><iframe></iframe><div>${shadow}</div>`;
  const page = await world.page(body, { t });
  await panelOf(page);
  const counts = { forms: 1, images: 1, links: 1, scripts: 1, stylesheets: 1, iframes: 1 };
  const expected = { totalElements: 13, maxDepth: 5, duplicateIds: ["a"], elementsWithId: 4, ...counts };
  assert.deepEqual(await run(page, "dom"), expected);
  assert.deepEqual(await agent.json("audit", { kind: "dom" }), expected);
});

test("a stylesheet that cannot be read is named, linked or imported", async (t) => {
  const foreign = `http://other.test:${site.port}/other.css`;
  await world.page(`<link rel="stylesheet" href="${foreign}"><style>@import "${foreign}?2";</style>`, { t });
  const result = await agent.json("audit", { kind: "css" });
  assert.deepEqual(typesOf(result), ["unreadable-stylesheet", "unreadable-stylesheet"]);
  assert.ok(result.issues.every(({ message }) => message.includes(foreign)));
});

test("the tool adds axe-core's rules, grouped, with the line that wrote each element", async (t) => {
  await world.page(PLANS, { t, routes: plans.routes });
  const { json, notes } = await agent.call("audit", { kind: "accessibility" });
  assert.deepEqual(typesOf(json), ["color-contrast", "color-contrast"]);
  assert.match(json.issues[0].message, /2\.84.*#999999/);
  assert.equal(notes, `color-contrast ×2  ${placeOf('className="note"')}`);
});

test("axe-core needs no timer, leaves the app's copy alone and repeats no finding", async (t) => {
  const app = `<script>window.axe = "the app's"; window.define = () => { throw new Error("AMD") }; define.amd = {};
window.setTimeout = window.requestAnimationFrame = () => 0</script>`;
  const page = await world.page(wellBuilt(`${app}<img width="9"><ul><p>a</p></ul>`), { t });
  const globals = () => page.evaluate(() => [window.axe, ...Object.keys(window), ...Object.keys(document)]);
  const before = await globals();
  const audits = await Promise.all([1, 2].map(() => agent.json("audit", { kind: "accessibility" })));
  for (const result of audits) assert.deepEqual(typesOf(result), ["missing-alt", "list"]);
  assert.deepEqual(await globals(), before);
});

test("every issue of a long list is reached through offset, once, and the first reply has every rule", async (t) => {
  const page = await world.page(`${'<a href="/" target="_blank">a</a>'.repeat(400)}<input type="password">`, { t });
  const selectors = [];
  for (let offset = 0; offset !== undefined; ) {
    const { json, text, notes } = await agent.call("audit", { kind: "security", offset });
    assert.ok(Buffer.byteLength(text) <= 24_000 && json.count === 401);
    if (offset === 0) assert.equal(typesOf(json).at(-1), "password-autocomplete");
    selectors.push(...json.issues.map(({ selector }) => selector));
    const next = notes.match(/offset=(\d+) gives/);
    offset = next ? Number(next[1]) : undefined;
  }
  assert.deepEqual([selectors.length, new Set(selectors).size], [401, 401]);
  assert.match((await agent.call("audit", { kind: "security", offset: 401 })).notes, /past the end/);
  const { issues, count } = await run(page, "security");
  assert.deepEqual([issues.length, count], [101, 401]);
});

test("the performance audit gives vitals, the element that shifted and the slowest resources", async (t) => {
  const routes = { "/slow.css": (_, response) => setTimeout(() => response.end(), 50) };
  const body = `<link rel="stylesheet" href="/slow.css"><div id="gap"></div><p id="moved" style="margin: 0; height: 600px; background: teal">Text</p>`;
  const page = await world.page(body, { t, routes });
  await page.evaluate(async () => {
    const entry = (type) =>
      new Promise((resolve) => new PerformanceObserver(resolve).observe({ type, buffered: true }));
    await entry("largest-contentful-paint");
    document.getElementById("gap").style.height = "600px";
    await entry("layout-shift");
  });
  const { json, notes } = await agent.call("audit", { kind: "performance" });
  assert.deepEqual(Object.keys(json.vitals), ["TTFB", "FCP", "LCP", "CLS"]);
  assert.equal(json.vitals.CLS.rating, "poor");
  assert.equal(json.issues.find(({ type }) => type === "high-cls").selector, "#moved");
  const resources = json.slowestResources.filter(({ url }) => !url.endsWith("/favicon.ico"));
  assert.deepEqual(
    resources.map(({ url }) => new URL(url).pathname),
    ["/slow.css"],
  );
  assert.match(notes, /Not checked: "INP/);
});

test("__devtool.log writes a custom entry, whatever it is given", async (t) => {
  const page = await world.page("", { t });
  await page.evaluate(() => {
    const cycle = { total: 10n };
    window.__devtool.log("checkout began", "warning", Object.assign(cycle, { cycle }));
    window.__devtool.log({ step: 2 });
  });
  const { text } = await agent.call("get_timeline", { types: ["custom"] });
  assert.match(text, /warn.*checkout began.*\n.*step.*2/);
});

test("an audit names the frames that it skipped, and the rules that could not decide", async (t) => {
  const gradient = "color:#777;background:linear-gradient(#777,#888)";
  await world.page(`<main><p style="${gradient}">Total</p><iframe title="Pay" srcdoc="<input>"></iframe></main>`, {
    t,
  });
  const { notes } = await agent.call("audit", { kind: "accessibility" });
  assert.match(notes, /Not checked: .*color-contrast.* on some elements/);
  assert.match(notes, /the content of frames \(1\)/);
});
