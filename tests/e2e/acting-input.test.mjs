// Clicks, fills, keys and hovers do what a user's would, or say why they cannot.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { ERAS, repository, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const bundle = await build({
  entryPoints: [join(repository, "tests/apps/acting/controls.jsx")],
  bundle: true,
  jsx: "automatic",
  write: false,
});

async function reactPage(t) {
  const routes = { "/controls.js": bundle.outputFiles[0].text, "/api/greeting.json": '{"greeting":"Hello"}' };
  const page = await world.page('<div id="root"></div><script src="/controls.js"></script>', { routes, t });
  await page.waitForSelector("#menu");
  return Object.assign(page, { state: () => page.evaluate(() => window.state) });
}

const click = (selector, more) => agent.call("click", { selector, timeout: 30_000, ...more });
const fill = (selector, value, more) => agent.call("fill", { selector, value, ...more });
const press = (selector, key, more) => agent.call("press_key", { selector, key, ...more });
const focusedId = (page) => page.evaluate(() => document.activeElement.id);

function recordEvents(page) {
  return page.evaluate(() => {
    window.seen = [];
    const types =
      "pointerover pointerenter pointerout pointerleave pointerdown pointerup mouseover mouseenter mouseout";
    for (const type of `${types} mouseleave mousedown mouseup click focusin focusout`.split(" ")) {
      const note = ({ target, button, buttons, detail }) => {
        const name = target.localName && (target.getAttribute("role") ?? target.localName);
        if (name) seen.push(`${type} ${name} ${button} ${buttons} ${detail}`);
      };
      document.addEventListener(type, note, true);
    }
  });
}

async function eventsOf(page, act) {
  await recordEvents(page);
  await act();
  const seen = await page.evaluate(() => window.seen);
  return seen.slice(0, seen.findLastIndex((line) => /^(pointerup|mouseup|click)/.test(line)) + 1);
}

test("a Radix menu opens once and stays open, with the events of a real click", async (t) => {
  const real = await reactPage(t);
  const expected = await eventsOf(real, () => real.click("#menu", { delay: 100 }));
  const page = await reactPage(t);
  const seen = await eventsOf(page, async () =>
    assert.match((await click("#menu")).notes, /^\+ menu "Rename Archive"/m),
  );
  assert.deepEqual(seen, expected);
  assert.equal((await page.state()).opened, 1);
  assert.match((await click("role=menuitem[name=Archive]")).notes, /^- menu/m);
  assert.equal((await page.state()).chosen, "archive");
});

test("a plain click has the events of a real one", async (t) => {
  const body = "<input autofocus><p><button><b>Go</b></button></p>";
  const ready = async () => {
    const page = await world.page(body, { t });
    await page.focus("input");
    return page;
  };
  const real = await ready();
  const expected = await eventsOf(real, () => real.click("button"));
  assert.deepEqual(await eventsOf(await ready(), () => click("button")), expected);
  assert.ok(expected.length > 10);
});

test("Radix's select, checkbox, slider and dialog take their steps", async (t) => {
  const page = await reactPage(t);
  const steps = [
    { action: "select", selector: "#fruit", value: "Pear" },
    { action: "check", selector: "#terms" },
    { action: "drag", selector: "#thumb", value: "90,0" },
  ];
  await agent.call("act", { steps });
  const { fruit, terms, volume } = await page.state();
  assert.deepEqual({ fruit, terms, volume }, { fruit: "pear", terms: true, volume: 50 });
  assert.match((await click("#new")).notes, /^\+ dialog "New invoice"$/m);
  assert.match((await press(undefined, "Escape")).notes, /^- dialog "New invoice"$/m);
  const wrong = [{ action: "select", selector: "#fruit", value: "Fig" }];
  assert.match(await agent.error("act", { steps: wrong }), /Choose from "Apple", "Pear", "Plum"/);
});

test("a click waits for React's effects, their requests and a render in slices", async (t) => {
  await reactPage(t);
  assert.equal((await click("#greet")).notes, '+ p#greeting "Hello"\nno errors logged');
  assert.equal((await click("#slow")).notes, '+ 30 like listitem "Row 0"\nno errors logged');
});

test("fill reaches React's state, and says when the page rejects the value", async (t) => {
  const page = await reactPage(t);
  assert.deepEqual((await fill("#name", "Zoë 😀")).json, { tag: "input", value: "Zoë 😀" });
  assert.deepEqual((await fill("#country", "New Zealand")).json, { tag: "select", value: "nz" });
  await fill("#editor", "first");
  assert.deepEqual((await fill("#editor", "A note")).json, { tag: "div", value: "A note" });
  const { name, country, note } = await page.state();
  assert.deepEqual({ name, country, note }, { name: "Zoë 😀", country: "nz", note: "A note" });
  assert.match((await fill("#stubborn", "other")).notes, /did not keep the value: the field holds "fixed"/);
  assert.match(await agent.error("fill", { selector: "#country", value: "Peru" }), /from "France", "New Zealand"/);
});

test("a secret field's value is never shown", async (t) => {
  const page = await reactPage(t);
  const first = await fill("#login", "hunter-two");
  assert.equal((await page.state()).password, "hunter-two");
  assert.match(first.json.value, /password/);
  assert.equal((await fill("#login", "hunter-two")).json.value, first.json.value);
  const typed = await agent.call("act", { steps: [{ action: "type", selector: "#login", value: "-more" }] });
  await world.page(
    `<input id="a" type="password"><input id="b" name="api_key" maxlength="7">
    <button onclick="a.value = 'hunter-made'; a.setAttribute('value', a.value)">Generate</button>`,
    { t },
  );
  const generated = await click("button");
  assert.match(generated.notes, /has a new value/);
  const shortened = await fill("#b", "hunter-long");
  assert.match(shortened.notes, /did not keep the value/);
  for (const reply of [first, typed, generated, shortened]) assert.doesNotMatch(reply.text, /hunter/);
});

test("fill refuses what a user could not write, and leaves the field as it was", async (t) => {
  const page = await world.page(
    `<input id="n" type="number" value="3"><input id="r" readonly><input id="d" disabled><input id="c" type="checkbox">
    <p id="p">Text</p><label id="l">City <input id="city"></label>`,
    { t },
  );
  const refusal = (selector) => agent.error("fill", { selector, value: "12,50" });
  assert.match(await refusal("#n"), /number input\. Give a value like 12\.5/);
  assert.match(await refusal("#r"), /read-only/);
  assert.match(await refusal("#d"), /disabled/);
  assert.match(await refusal("#c"), /checkbox input and takes no text/);
  assert.match(await refusal("#p"), /not an input/);
  assert.equal(await page.inputValue("#n"), "3");
  await fill("#l", "Oslo");
  await fill("#r", "forced", { force: true });
  await fill("#n", 7);
  const values = await page.evaluate(() => [city.value, r.value, n.value]);
  assert.deepEqual(values, ["Oslo", "forced", "7"]);
});

test("a target that a user could not click is refused, naming the cause", async (t) => {
  const page = await world.page(
    `<script>clicked = []; addEventListener("click", (event) => clicked.push(event.target.id))</script>
    <div style="position:relative"><button id="under">Pay</button><div id="veil" class="modal" style="position:absolute;inset:0"></div></div>
    <button id="off" disabled>Off</button><fieldset disabled><button id="within">In</button></fieldset>
    <button id="aria" aria-disabled="true">Aria</button>
    <div id="panel" style="display:none"><button id="unseen">Unseen</button></div>
    <button id="deaf" style="pointer-events:none">Deaf</button>
    <div inert><button id="inert">Inert</button></div><button id="away" style="position:fixed;left:-500px">Away</button>`,
    { t },
  );
  for (const [selector, cause] of Object.entries({
    "#under": /button#under is covered by div#veil\.modal/,
    "#off": /button#off is disabled/,
    "#within": /button#within is disabled/,
    "#aria": /button#aria is disabled/,
    "#unseen": /hidden: ancestor div#panel display:none/,
    "#deaf": /button#deaf has pointer-events:none/,
    "#inert": /div is inert/,
    "#away": /outside the viewport/,
    "#none": /No element matches "#none"/,
    "##": /not a valid selector/,
  })) {
    assert.match(await agent.error("click", { selector }), cause);
  }
  assert.deepEqual(await page.evaluate(() => clicked), []);
  await recordEvents(page);
  await click("#under", { force: true });
  assert.deepEqual(await page.evaluate(() => [clicked, seen]), [["under"], ["click button 0 0 0"]]);
});

test("a target that a user could reach is clicked", async (t) => {
  const page = await world.page(
    `<style>@keyframes enter { from { translate: -100vw } } .open { display: block !important; animation: enter 0.3s }</style>
    <script>clicked = []; addEventListener("click", (event) => clicked.push(event.target.id))</script>
    <label style="position:relative"><input id="box" type="checkbox" style="position:absolute;margin:0">
      <span style="position:relative;padding:10px;background:white">Agree</span></label>
    <input id="gone" type="checkbox" hidden><label for="gone">Subscribe</label>
    <div style="position:relative;width:200px"><button id="half" style="width:200px">Half</button>
      <div style="position:absolute;inset:0 0 0 60px"></div></div>
    <button id="opener" onclick="drawer.className = 'open'">Open</button>
    <div id="drawer" style="display:none;position:fixed;top:200px;left:0"><button id="sliding">Sliding</button></div>
    <div style="height:5000px"></div><div style="height:50px;overflow:auto"><p style="height:500px"></p><button id="far">Far</button></div>`,
    { t },
  );
  assert.match((await click("#box")).notes, /^~ checkbox "Agree" checked$/m);
  await click("#gone");
  assert.deepEqual(await page.evaluate(() => [box.checked, gone.checked, clicked.splice(0).length]), [true, true, 4]);
  await click("#half");
  await agent.call("act", {
    steps: ["#opener", "#sliding", "#far"].map((selector) => ({ action: "click", selector })),
  });
  assert.deepEqual(await page.evaluate(() => clicked), ["half", "opener", "sliding", "far"]);
});

test("buttons in nested shadow roots and in frames are clicked, in one tab", async (t) => {
  const button = (id) => `<button id="${id}" onclick="this.textContent = 'Got ' + confirm('Sure?')">Go</button>`;
  const routes = { "/framed": button("framed"), "/bare": `<!doctype html>${button("bare")}` };
  const page = await world.page(
    `<div><template shadowrootmode="open"><div><template shadowrootmode="open">${button("deep")}</template></div></template></div>
    <p style="height:2000px"></p><iframe src="/framed" style="margin:40px;padding:9px"></iframe><iframe src="/bare"></iframe>`,
    { routes, t },
  );
  for (const id of ["deep", "framed", "bare"]) {
    const reply = await click(`#${id}`, { dialog: "accept" });
    assert.equal(reply.notes, 'confirm "Sure?" accepted\n~ button "Got true"\nno errors logged');
  }
  const { tabs } = await world.status();
  assert.deepEqual(
    tabs.map((tab) => tab.id),
    [page.tab],
  );
});

test("keys do what they do for a user, but insert no text", async (t) => {
  const page = await world.page(
    `<form onsubmit="event.preventDefault(); out.append('sent ')"><input id="q" required><button id="off" disabled type="button">x</button>
      <input id="tick" type="checkbox"><input type="radio" name="r" id="r1"><input type="radio" name="r" id="r2" checked><button id="go">Go</button></form>
    <p id="out"></p><dialog id="modal"><button id="only">Only</button></dialog>
    <script>keys = []; onkeydown = (e) => keys.push([e.key, e.code, e.keyCode, e.ctrlKey].join())</script>`,
    { t },
  );
  assert.match((await press("#q", "Enter")).notes, /input#q is invalid: /);
  await press("#q", "a");
  assert.equal(await page.inputValue("#q"), "");
  await fill("#q", "shoes");
  assert.match((await press("#q", "Enter")).notes, /^~ p#out "sent"$/m);
  assert.match((await press("#q", "Tab")).notes, /^focus on checkbox/m);
  assert.match((await press(undefined, "Space")).notes, /^~ checkbox checked$/m);
  await press(undefined, "Tab");
  assert.equal(await focusedId(page), "r2");
  await press(undefined, "ArrowUp");
  assert.ok(await page.isChecked("#r1"));
  await press(undefined, "Shift+Tab");
  assert.equal(await focusedId(page), "tick");
  await page.evaluate(() => modal.showModal());
  assert.match((await press("body", "Escape")).notes, /^- dialog "Only"$/m);
  await page.evaluate(() => keys.splice(0));
  await press("body", "ctrl+k");
  await press("#q", "Enter", { force: true });
  assert.deepEqual(await page.evaluate(() => [keys, out.textContent]), [
    ["k,KeyK,75,true", "Enter,Enter,13,false"],
    "sent ",
  ]);
  assert.match(await agent.error("press_key", { key: "Entr" }), /"Entr" is not a key/);
});

test("hover applies :hover rules until the pointer moves on", async (t) => {
  const page = await world.page(
    `<style>@import "/hover.css"; .md\\:hover\\:red { @media (min-width: 1px) { &:hover { color: rgb(255, 0, 0) } } }
      #link:hover { width: 1px } #link.later { width: 2px }</style>
    <nav id="nav" onmouseleave="this.dataset.left = 1"><a id="link" class="md:hover:red later">Products</a>
      <ul id="sub"><li onclick="out.textContent = 'Chosen'">Shoes</li></ul></nav><p id="out"></p><button>Other</button>`,
    { t, routes: { "/hover.css": "#sub { display: none } nav:hover #sub { display: block }" } },
  );
  const styles = () => page.evaluate(() => [getComputedStyle(link).color, getComputedStyle(sub).display]);
  const markup = () => page.evaluate(() => [...document.styleSheets[0].cssRules].map((rule) => rule.cssText));
  const [plain, rules] = [await styles(), await markup()];
  assert.match(await agent.error("click", { selector: "li" }), /hidden/);
  assert.equal((await agent.call("hover", { selector: "#link" })).notes, '+ list "Shoes"\nno errors logged');
  assert.deepEqual(await styles(), ["rgb(255, 0, 0)", "block"]);
  assert.equal(await page.evaluate(() => getComputedStyle(link).width), "2px");
  assert.match((await click("li")).notes, /"Chosen"/);
  await click("button");
  assert.deepEqual([await styles(), await markup()], [plain, rules]);
  assert.deepEqual(await page.evaluate(() => nav.getAttributeNames()), ["id", "onmouseleave", "data-left"]);

  await agent.call("hover", { selector: "#link" });
  await page.mouse.move(300, 400, { steps: 3 });
  assert.deepEqual(await styles(), plain);
  await agent.call("hover", { selector: "#link", force: true });
  assert.deepEqual(await styles(), plain);
});

for (const era of ERAS) {
  test(`every field of the acting tools, in the ${era} era`, async (t) => {
    const own = await world.agent({ era });
    t.after(own.close);
    const open = async (body) => world.open((await world.site({ "/": body }, { port: own.port })).url);
    const ask = "this.title = confirm('Sure?')";
    const body = `<input id="f" onclick="${ask}" onchange="${ask}" onmouseover="${ask}" onkeydown="${ask}" style="opacity:0;pointer-events:none">`;
    const [page, active] = [await open(body), await open("<p>The active tab</p>")];
    t.after(() => Promise.all([page.close(), active.close()]));
    const shared = { tab: page.tab, timeout: 0, dialog: "accept", force: true };
    for (const [tool, args, first] of [
      ["click", { selector: "#f" }, { tag: "input", id: "f" }],
      ["fill", { selector: "#f", value: "x" }, { tag: "input", value: "x" }],
      ["hover", { selector: "#f" }, { tag: "input" }],
      ["press_key", { selector: "#f", key: "Enter" }, { tag: "input", key: "Enter" }],
      ["act", { steps: [{ action: "fill", selector: "#f", value: "y" }] }, { steps: 1 }],
    ]) {
      const reply = await own.call(tool, { ...args, ...shared });
      assert.deepEqual(reply.json, first);
      assert.match(reply.notes, /^confirm "Sure\?" accepted$/m);
    }
    assert.deepEqual(await own.json("click", { ...shared, selector: "body" }), { tag: "body", id: null });
    const waiting = { tab: page.tab, selector: "body", text: "absent", gone: true, timeout: 30_000 };
    assert.deepEqual(Object.keys(await own.json("wait_for", waiting)), ["waitedMs"]);
    const arrived = await own.json("navigate", { tab: page.tab, url: "reload", timeout: 30_000, dialog: "dismiss" });
    assert.deepEqual(arrived, { url: page.url(), title: "Test page" });
    assert.match(await own.error("click", { selector: "#f", timeout: 40_001 }), /timeout is at most 40000 ms/);
    assert.match(await own.error("click", { selector: "#f", dialog: "yes" }), /dialog: unknown variant/);
    assert.match(await own.error("fill", { selector: "#f" }), /missing field `value`/);
  });
}

test("a page with Feedthrough's script gets the bare commands", async () => {
  const page = await wirePage(world);
  page.serve(({ type, id, ...command }) => command);
  const { tabs } = await world.statusWhere((status) => status.tabs.some((tab) => tab.url === page.url));
  const tab = tabs.find(({ url }) => url === page.url).id;
  for (const [action, args] of Object.entries({
    click: {},
    fill: { value: "x" },
    hover: {},
    press_key: { key: "a" },
  })) {
    const reply = await agent.call(action, { selector: "#a", ...args, timeout: 5, tab });
    assert.deepEqual([reply.json, reply.notes], [{ action, selector: "#a", ...args }, ""]);
  }
  assert.match(await agent.error("navigate", { url: "reload", tab }), /needs Tabwire's own script/);
});
