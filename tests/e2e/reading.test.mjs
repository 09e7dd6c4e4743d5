// query_dom, get_html and inspect_element.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ERAS, useWorld } from "../harness/index.mjs";
import { wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await world.agent();
const inspect = (selector, properties) => agent.json("inspect_element", { selector, properties });
const MARK = /^\[redacted:[^\]]+\]$/;

const SHOP = `<style>
    body { margin: 0; font: 16px monospace; height: 3000px }
    .cta { position: absolute; left: 10px; top: 120px; width: 100px; height: 40px; color: red; --tone: warm }
    .cta::before { content: "→" } .cta::after { content: "!" }
    #veil { position: absolute; left: 0; top: 200px; width: 300px; height: 60px }
    #covered { position: absolute; top: 210px }
    #box { width: 50px; height: 20px; overflow: hidden } #label { width: 80px; height: 30px }
  </style>
  <main><div id="app"><button class="cta big" aria-expanded="false" tabindex="2" onclick="buy()">Buy  now</button></div></main>
  <button id="covered">Under</button><div id="veil" class="overlay"></div>
  <div id="box"><div id="label">A long label</div></div>
  <div id="modal" style="display:none"><button id="inside">Close</button></div>
  <ul><li id="first" class="a b"> One </li><li>Two</li></ul>
  <label>Email <input id="email" type="email" value="old" required></label>
  <input id="agree" type="checkbox" checked disabled aria-label="Agree">
  <script>email.value = "typed"; scrollTo(0, 100)</script>`;

for (const era of ERAS) {
  test(`every documented field, in MCP ${era}`, async (t) => {
    const { json, port } = await world.agent({ era });
    const page = await world.open((await world.site({ "/": SHOP }, { port })).url);
    t.after(() => page.close());
    const inspected = (selector, properties) => json("inspect_element", { selector, properties });

    assert.deepEqual(await json("query_dom", { selector: "li" }), [
      { tag: "li", id: "first", classes: ["a", "b"], textContent: "One" },
      { tag: "li", id: null, classes: [], textContent: "Two" },
    ]);
    assert.deepEqual(await json("query_dom", { selector: ".absent" }), []);
    const html = '<li id="first" class="a b"> One </li>';
    assert.deepEqual(await json("get_html", { selector: "li" }), { tag: "li", html, truncated: false });

    const { styles, ...button } = await inspected(".cta", ["--tone", "zIndex"]);
    assert.deepEqual(button, {
      tag: "button",
      id: null,
      classes: ["cta", "big"],
      textContent: "Buy now",
      attributes: { class: "cta big", "aria-expanded": "false", tabindex: "2", onclick: "buy()" },
      rect: { top: 20, right: 110, bottom: 60, left: 10, width: 100, height: 40 },
      scroll: { x: 0, y: 100 },
      inViewport: true,
      path: "body > main > div#app > button.cta",
      visible: true,
      hittable: true,
      a11y: { role: "button", name: "→ Buy now !", states: { expanded: false, tabindex: 2 } },
      pseudo: { "::before": '"→"', "::after": '"!"' },
      state: { value: "", type: "submit", disabled: false },
      requested: { "--tone": "warm", zIndex: "auto" },
    });
    assert.deepEqual([styles.position, styles.color, styles.width], ["absolute", "rgb(255, 0, 0)", "100px"]);
    assert.equal(styles.transform, undefined);

    const covered = await inspected("#covered");
    assert.deepEqual([covered.visible, covered.hittable], [true, false]);
    assert.deepEqual(covered.occludedBy, { tag: "div", id: "veil", classes: ["overlay"] });
    const overflow = { x: true, y: true, scrollWidth: 80, clientWidth: 50, clientHeight: 20 };
    const { scrollHeight, ...measured } = (await inspected("#box")).overflow;
    assert.deepEqual([measured, scrollHeight >= 30], [overflow, true]);
    const label = await inspected("#label");
    assert.deepEqual([label.clipped, label.inViewport], [{ by: "div#box", edges: ["right", "bottom"] }, false]);
    const inside = await inspected("#inside");
    assert.deepEqual([inside.visible, inside.hiddenReason], [false, "ancestor div#modal display:none"]);
    assert.equal(inside.a11y.name, "Close");

    const email = await inspected("#email");
    assert.deepEqual(email.a11y, { role: "textbox", name: "Email", states: { required: true } });
    assert.deepEqual([email.attributes.value, email.state.value], ["old", "typed"]);
    assert.match(email.state.validationMessage, /@/);
    const agree = await inspected("#agree");
    assert.deepEqual(agree.state, { value: "on", type: "checkbox", checked: true, disabled: true });
    assert.deepEqual(agree.a11y.states, { checked: true, disabled: true });
  });
}

test("each way of hiding is named, with the ancestor to blame", async (t) => {
  await world.page(
    `<p id="a" style="opacity:0">x</p><div id="ghost" style="visibility:hidden"><p><b id="b">x</b>
    <b id="shown" style="visibility:visible">x</b></p></div><details><summary>s</summary><p id="c">x</p></details>
    <div id="d"></div><div id="flat" style="height:0"><p style="float:left">x</p></div>
    <iframe class="off" style="visibility:hidden" srcdoc="<p id=e>x</p>"></iframe>`,
    { t },
  );
  const reasons = {
    "#a": "opacity:0",
    "#b": "ancestor div#ghost visibility:hidden",
    "#c": "ancestor details is closed",
    "#d": "zero size",
    "#e": "ancestor iframe.off visibility:hidden",
    "#shown": undefined,
    "#flat": undefined,
  };
  for (const [selector, reason] of Object.entries(reasons)) {
    assert.equal((await inspect(selector)).hiddenReason, reason, selector);
  }
});

test("a positioned element is clipped only from its containing block up", async (t) => {
  await world.page(
    `<style>div { width: 20px; height: 20px; overflow: hidden } p { position: absolute; width: 99px; margin: 0 }</style>
    <div><p id="free">x</p></div><div id="holder" style="position:relative"><p id="held">x</p></div>
    <div id="moved" style="transform:scale(2)"><p id="fixed" style="position:fixed">x</p></div>`,
    { t },
  );
  assert.equal((await inspect("#free")).clipped, undefined);
  assert.deepEqual((await inspect("#held")).clipped, { by: "div#holder", edges: ["right"] });
  assert.deepEqual((await inspect("#fixed")).clipped, { by: "div#moved", edges: ["right"] });
});

test("an element whose centre is cut off is still hittable, and nothing is said to cover it", async (t) => {
  await world.page('<div style="width:20px;overflow:hidden"><button style="width:200px">Long</button></div>', { t });
  const { hittable, occludedBy, clipped } = await inspect("button");
  assert.deepEqual([hittable, occludedBy, clipped.edges], [true, undefined, ["right"]]);
});

test("a form whose fields are named like DOM properties reads like any other", async (t) => {
  const names = ["id", "name", "action", "method", "title", "children", "length", "style", "labels", "value", "type"];
  await world.page(`<form id="f">${names.map((name) => `<input name="${name}">`).join("")}</form>`, { t });
  assert.equal((await inspect("form")).id, "f");
  assert.equal((await inspect("[name=style]")).path, "body > form#f > input");
  assert.equal((await agent.call("snapshot")).text.match(/textbox/g).length, names.length);
});

test("no reply has a secret field's value, however plain, and equal values get equal marks", async (t) => {
  await world.page(
    `<main><input id="a" type="password" value="4821"><input id="b" autocomplete="one-time-code" value="4821">
    <table><tr><td id="c">Key <input name="api_key" value='sesame"&'></td></tr></table>
    <textarea id="d" name="privateKey">walrus</textarea><input id="e" type="password"><my-field value="otter"></my-field>
    <input id="plain" value="visible"></main><script>
      e.value = "typed";
      document.querySelector("my-field").attachShadow({ mode: "open" }).innerHTML = '<input type="password" value="otter">';
    </script>`,
    { t },
  );
  const calls = [
    ["query_dom", { selector: "main, main *" }],
    ["get_html", { selector: "main" }],
    ["snapshot", {}],
    ["set_attribute", { selector: "#a", name: "value", value: "4821" }],
    ["evaluate", { code: "[...document.querySelectorAll('input,textarea')].map((field) => field.value)" }],
    ...["#a", "#b", "#c", "#c input", "#d", "#e", "my-field"].map((selector) => ["inspect_element", { selector }]),
  ];
  for (const [tool, args] of calls) {
    const text = (await agent.call(tool, args)).text.replace(/\[redacted:[^\]]+\]|localhost:\d+/g, "");
    assert.doesNotMatch(text, /4821|sesame|walrus|typed|otter/, `${tool} ${args.selector}`);
  }
  const { state, attributes } = await inspect("#a");
  assert.match(state.value, MARK);
  assert.deepEqual([attributes.value, (await inspect("#b")).state.value], [state.value, state.value]);
  assert.equal((await inspect("#plain")).state.value, "visible");
});

test("50,000 elements stay within the size limits, with the total and the way to the rest", async (t) => {
  await world.page(`<main>${Array.from({ length: 50_000 }, (_, n) => `<p>${n}</p>`).join("")}</main>`, { t });
  const all = await agent.call("query_dom", { selector: "*" });
  assert.ok(Buffer.byteLength(all.text) <= 24_000);
  assert.match(all.blocks.at(-1), new RegExp(`of 5000\\d; offset=${all.json.length} `));
  const last = await agent.call("query_dom", { selector: "p", offset: 49_999 });
  assert.deepEqual([last.json.map((p) => p.textContent), last.blocks.length], [["49999"], 1]);
  assert.match((await agent.call("query_dom", { selector: "p", offset: 60_000 })).notes, /only 50000/);
  assert.equal((await inspect("text=49998")).textContent, "49998");
  assert.match((await agent.call("snapshot", { offset: 50_001 })).text, /^ "49999"$/);
});

test("get_html's pages join up to the whole markup, with emoji lying across every cut", async (t) => {
  for (const lead of ["", "a", "aa", "aaa"]) {
    const markup = `<p>${lead}${"😀".repeat(30_000)}</p>`;
    await world.page(markup, { t });
    let [joined, offset] = ["", 0];
    while (offset !== undefined) {
      const { json, notes } = await agent.call("get_html", { selector: "p", offset: Number(offset) });
      offset = /offset=(\d+)/.exec(notes)?.[1];
      assert.equal(json.truncated, offset !== undefined);
      assert.ok(Buffer.byteLength(json.html) <= 50_000);
      joined += json.html;
    }
    assert.equal(joined, markup);
  }
  assert.match(await agent.error("get_html", { selector: "p", offset: 9e6 }), /past the end/);
});

test("an emoji across each cap is kept or dropped whole, and a lone surrogate is replaced", async (t) => {
  const page = await world.page("<main></main>", { t });
  for (const lead of ["", "a"]) {
    await page.evaluate((text) => {
      const button = Object.assign(document.createElement("button"), { id: text, className: text, title: text });
      const link = Object.assign(document.createElement("a"), { href: `#${text}`, textContent: text });
      button.append(text);
      document
        .querySelector("main")
        .replaceChildren(button, link, Object.assign(document.createElement("textarea"), { value: text }));
    }, lead + "😀".repeat(12_000));
    const calls = [
      ["query_dom", { selector: "main *" }],
      ["inspect_element", { selector: "button" }],
      ["inspect_element", { selector: "textarea" }],
      ["snapshot", {}],
      ["evaluate", { code: "document.querySelector('a').text" }],
    ];
    for (const [tool, args] of calls) {
      const { text } = await agent.call(tool, args);
      assert.ok(text.includes("😀…") && !text.includes("\ufffd") && text.isWellFormed(), tool);
      assert.ok(Buffer.byteLength(text) <= 24_000, tool);
    }
  }
  await page.evaluate(() => document.querySelector("main").replaceChildren("a\ud83db"));
  assert.equal((await inspect("main")).textContent, "a\ufffdb");
});

test("a page with Feedthrough's script answers itself, under the same origin policy", async () => {
  const page = await wirePage(world, { port: agent.port });
  const tab = (await agent.json("connection_status")).tabs.find(({ url }) => url === page.url).id;
  const rows = Array.from({ length: 2000 }, (_, n) => ({ tag: "li", id: null, classes: [], textContent: `${n}` }));
  const answers = {
    query_dom: rows,
    get_html: { tag: "input", html: '<input type="password" value="9731">', truncated: false },
    inspect: { tag: "input", attributes: { type: "password" }, state: { value: "9731" } },
    set_style: { tag: "p", applied: { color: "red" }, note: "theirs" },
    set_attribute: { tag: "p", name: "title", value: null, removed: true, note: "theirs" },
    set_text: { tag: "p", text: "x", note: "theirs", frameworkWarning: "theirs" },
    reset_overrides: { reverted: 3, note: "theirs" },
  };
  const asked = {};
  page.serve(({ type, id, action, ...args }) => {
    asked[action] = args;
    return answers[action];
  });
  const call = (tool, args) => agent.call(tool, { tab, selector: "p", ...args });

  const second = await call("query_dom", { offset: 100 });
  assert.deepEqual(second.json[0], rows[100]);
  assert.match(second.notes, /of 2000; offset=/);
  assert.match((await call("get_html")).json.html, /value="\[redacted:/);
  assert.match((await call("inspect_element", { properties: ["gap"] })).json.state.value, MARK);
  const previews = {
    set_style: { properties: { color: "red" } },
    set_attribute: { name: "title", value: null },
    set_text: { text: "x" },
  };
  for (const [tool, args] of Object.entries(previews)) {
    assert.deepEqual((await call(tool, args)).json, answers[tool]);
    assert.deepEqual(asked[tool], { selector: "p", ...args });
  }
  assert.deepEqual((await call("reset_overrides")).json, answers.reset_overrides);
  assert.deepEqual(asked.inspect, { selector: "p", properties: ["gap"] });
  for (const tool of ["snapshot", "screenshot", "evaluate"]) {
    assert.match(await agent.error(tool, { tab, code: "1" }), /needs Tabwire's own script/);
  }
});
