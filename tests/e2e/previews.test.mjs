// set_style, set_attribute, set_text and reset_overrides.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ERAS, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agents = [];
for (const era of ERAS) agents.push(Object.assign(await world.agent({ era }), { era }));
const [agent, colleague] = agents;

// A tab behind a proxy belongs to the project, and so to both of its sessions.
const site = await world.site();
const proxy = await agent.json("proxy", { action: "start", target: site.url });
async function open(t, body, head = "") {
  site.routes["/"] = `<!doctype html><head>${head}</head><body>${body}</body>`;
  const page = await world.open(proxy.url);
  t.after(() => page.close());
  return page;
}

const markup = (page) => page.evaluate(() => document.body.innerHTML);
const computed = (page, name) => page.$eval("p", (p, key) => getComputedStyle(p).getPropertyValue(key), name);
const style = (who, properties) => who.json("set_style", { selector: "p", properties });

for (const { era, json } of agents) {
  test(`every documented field, and a reset to the same markup, in MCP ${era}`, async (t) => {
    const page = await open(t, '<p style="margin-top:3px" title="a">Old</p><button disabled>Go</button>');
    const before = await markup(page);
    const noted = async (tool, args) => {
      const { note, frameworkWarning, ...rest } = await json(tool, args);
      assert.match(note, /preview/);
      return { ...rest, warns: /framework/.test(frameworkWarning ?? "") };
    };

    const properties = { margin: "9px", fontSize: "30px" };
    assert.deepEqual(await noted("set_style", { selector: "p", properties }), {
      tag: "p",
      applied: properties,
      warns: false,
    });
    const title = { name: "title", value: "b" };
    assert.deepEqual(await noted("set_attribute", { selector: "p", ...title }), {
      tag: "p",
      ...title,
      removed: false,
      warns: false,
    });
    const removed = { tag: "button", name: "disabled", value: null, removed: true, warns: true };
    assert.deepEqual(await noted("set_attribute", { selector: "button", name: "disabled", value: null }), removed);
    assert.deepEqual(await noted("set_text", { selector: "p", text: "<b>" }), { tag: "p", text: "<b>", warns: true });
    await json("set_style", { selector: "button", properties: { opacity: 0.5 } });
    assert.equal(
      await markup(page),
      '<p style="margin: 9px; font-size: 30px;" title="b">&lt;b&gt;</p><button style="opacity: 0.5;">Go</button>',
    );

    assert.deepEqual(await noted("reset_overrides"), { reverted: 6, warns: false });
    assert.equal(await markup(page), before);
    assert.equal((await json("reset_overrides")).reverted, 0);
  });
}

test("after set_text and a reset the same child nodes are back, with their listeners", async (t) => {
  const page = await open(
    t,
    `<p>Hello <button>there</button><!-- note --></p><script>
      const children = [...document.querySelector("p").childNodes];
      children[1].addEventListener("click", () => (document.title = "clicked"));
    </script>`,
  );
  for (const text of ["one", "two"]) await agent.call("set_text", { selector: "p", text });
  assert.equal(await page.innerHTML("p"), "two");
  await agent.call("reset_overrides");
  const places = await page.$eval("p", (p) => [...p.childNodes].map((node) => children.indexOf(node)));
  assert.deepEqual(places, [0, 1, 2]);
  await page.click("button");
  assert.equal(await page.title(), "clicked");
});

test("a session resets its own previews and leaves another's, in either order", async (t) => {
  const page = await open(t, "<p>x</p>");
  for (const [first, second, left] of [
    [agent, colleague, "20px"],
    [colleague, agent, "10px"],
  ]) {
    await style(agent, { width: "10px" });
    await style(colleague, { width: "20px" });
    assert.equal((await first.json("reset_overrides")).reverted, 1);
    assert.equal(await computed(page, "width"), left);
    await second.call("reset_overrides");
    assert.equal(await markup(page), "<p>x</p>");
  }
});

test("a reset keeps what the app has changed since", async (t) => {
  const page = await open(t, '<p class="a" style="padding-top:1px">Old</p>');
  await style(agent, { padding: "5px" });
  await agent.call("set_attribute", { selector: "p", name: "class", value: "preview" });
  await agent.call("set_text", { selector: "p", text: "Preview" });
  await page.$eval("p", (p) => {
    Object.assign(p, { className: "app", textContent: "App" }).style.color = "red";
  });
  assert.equal((await agent.json("reset_overrides")).reverted, 1);
  assert.equal(await markup(page), '<p class="app" style="padding-top: 1px; color: red;">App</p>');
});

test("a preview wins over !important, and works where a CSP forbids inline styles", async (t) => {
  site.routes["/strict.css"] = "p { width: 1px !important }";
  const policy = `<meta http-equiv="content-security-policy" content="style-src 'self'">`;
  const page = await open(t, "<p>x</p>", `${policy}<link rel="stylesheet" href="/strict.css">`);
  await style(agent, { width: "50px", height: "7px !important" });
  assert.deepEqual([await computed(page, "width"), await computed(page, "height")], ["50px", "7px"]);
  await agent.call("reset_overrides");
  assert.equal(await markup(page), "<p>x</p>");
});

test("bad input changes nothing and names the cause", async (t) => {
  const page = await open(t, "<p>x</p><input>");
  const refusals = [
    ["set_style", { properties: { color: "red", width: "10" } }, /rejects "width: 10", so nothing was set/],
    ["set_style", { properties: { colr: "red" } }, /rejects "colr: red"/],
    ["set_style", { properties: {} }, /1 to 100 properties/],
    ["set_style", { properties: { color: ["red"] } }, /as a string/],
    ["set_attribute", { name: "a b", value: "x" }, /refused the attribute "a b"/],
    ["set_text", { text: "x".repeat(100_001) }, /at most 100000 bytes/],
    ["set_text", { selector: "input", text: "x" }, /Use fill/],
    ["set_text", { selector: "#no", text: "x" }, /No element matches/],
  ];
  for (const [tool, args, cause] of refusals) assert.match(await agent.error(tool, { selector: "p", ...args }), cause);
  assert.equal(await markup(page), "<p>x</p><input>");
  assert.equal((await agent.json("reset_overrides")).reverted, 0);
});
