// The four kinds of selector, through shadow roots and frames, and refs that must never mislead.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const ids = async (selector) => (await agent.json("query_dom", { selector })).map(({ id }) => id);
const stale = async (selector, tab) => assert.match(await agent.error("inspect_element", { selector, tab }), /stale/);
const refOn = async (find, tab) => (await agent.call("snapshot", { find, tab })).text.match(/@e\d+/g).at(-1);

test("text= and role= prefer whole, visible matches", async (t) => {
  await world.page(
    `<button id="gone" hidden>Save</button><button id="all">Save all</button><button id="save"> Sa<b>ve</b> </button>
    <input id="submit" type="submit" value="Send it"><a id="link" href="#" aria-label='The "docs"'>?</a>
    <p id="sum">1 + (2) >>> 3</p><label for="mail">Email</label><input id="mail"><script>// Save</script>`,
    { t },
  );
  const expected = {
    "text=Save": ["save"],
    "text=save": ["all", "save"],
    'text="Save a"': [],
    "text=send": ["submit"],
    'text="1 + (2) >>> 3"': ["sum"],
    "role=button": ["all", "save", "submit"],
    'role=button[name="Save"]': ["save"],
    "role=button[name=all]": ["all"],
    'role=link[name="The \\"docs\\""]': ["link"],
    "role=textbox[name='Email']": ["mail"],
  };
  for (const [selector, found] of Object.entries(expected)) assert.deepEqual(await ids(selector), found, selector);
});

test("a bad selector and a missing element each get one clear error", async (t) => {
  await world.page("<p>x</p>", { t });
  for (const selector of ["", "p[", "@x", "role=", "text=", "p >>> ", "button:has-text('x')"]) {
    assert.match(await agent.error("query_dom", { selector }), /is not a valid selector\. Use CSS/, selector);
  }
  assert.match(await agent.error("query_dom", { selector: "p,".repeat(3000) }), /over 4000 characters/);
  assert.match(await agent.error("get_html", { selector: "#no" }), /No element matches "#no"\. Take a snapshot/);
});

test("selectors reach nested shadow roots and a frame that has the script too, in one tab", async (t) => {
  const body = `<div id="outer"></div><iframe src="/frame" style="position:absolute;left:200px;top:100px;border:5px solid"></iframe>
    <script>
      const root = outer.attachShadow({ mode: "open" });
      root.innerHTML = "<p>Deep</p>";
      root.firstChild.attachShadow({ mode: "open" }).innerHTML = '<button id="deep"><slot></slot></button>';
    </script>`;
  const frame = '<button id="framed" style="position:absolute;left:10px;top:20px">Framed</button>';
  await world.page(body, { t, routes: { "/frame": frame } });
  assert.deepEqual((await ids("button")).sort(), ["deep", "framed"]);
  for (const [id, name, host] of [
    ["deep", "Deep", "#outer"],
    ["framed", "Framed", "iframe"],
  ]) {
    const forms = [`#${id}`, `text=${name}`, `role=button[name="${name}"]`, `${host} >>> button`, await refOn(name)];
    for (const selector of forms) {
      const found = await agent.json("inspect_element", { selector });
      assert.deepEqual([found.id, found.hittable, found.a11y.name], [id, true, name], selector);
      assert.equal((await agent.json("click", { selector })).id, id, selector);
    }
  }
  const { rect, path } = await agent.json("inspect_element", { selector: "#framed" });
  assert.deepEqual([rect.left, rect.top, path], [215, 125, "body > iframe > body > button#framed"]);
  assert.match((await agent.json("get_html", { selector: "#outer" })).html, /shadowrootmode="open"><button id="deep">/);
  assert.equal((await agent.json("connection_status")).tabs.length, 1);
});

test("Tabwire's own elements are in no result and cover nothing", async (t) => {
  const page = await world.page("<button>App</button>", { t });
  await page.evaluate(() => {
    const own = document.body.appendChild(document.createElement("tabwire-ui"));
    own.style.cssText = "position:fixed;inset:0";
    own.attachShadow({ mode: "open" }).innerHTML = '<button style="width:100%;height:100%">Panel</button>';
  });
  for (const selector of ["body *", "button", "role=button"]) assert.equal((await ids(selector)).length, 1, selector);
  assert.deepEqual(await ids("text=Panel"), []);
  assert.equal((await agent.json("get_html", { selector: "body" })).html, "<body><button>App</button></body>");
  assert.doesNotMatch((await agent.call("snapshot")).text, /Panel/);
  assert.equal((await agent.json("inspect_element", { selector: "button" })).hittable, true);
});

const list = (row) => `<main id="list"></main><script>
  const render = (names) => list.innerHTML = names.map((name) => \`<${row}><b>\${name}</b> <i>new</i> <button>Delete</button></${row}>\`).join("");
  render(["Ada", "Bob", "Cy"]);
</script>`;
const firstDelete = async () => (await agent.call("snapshot")).text.match(/"Delete" (@e\d+)/)[1];

test("a row's ref is stale once the list is rebuilt without that row", async (t) => {
  const page = await world.page(list("li"), { t });
  const ref = await firstDelete();
  assert.equal(await firstDelete(), ref);
  await page.evaluate(() => render(["Bob", "Cy"]));
  await stale(ref);
});

for (const row of ["li", "div"]) {
  test(`a ref survives an edit of its ${row} row, but not the reuse of its nodes for the next`, async (t) => {
    const page = await world.page(list(row), { t });
    const ref = await firstDelete();
    const write = (tag, texts) =>
      page.$$eval(
        tag,
        (all, given) => all.map((node, n) => Object.assign(node, { textContent: given[n] })).length,
        texts,
      );
    await write("i", ["done", "new", "new"]);
    assert.equal((await agent.json("inspect_element", { selector: ref })).textContent, "Delete");
    // What React does to a list with no keys.
    await write("b", ["Bob", "Cy", ""]);
    await write("i", ["new", "new", ""]);
    await stale(ref);
    assert.notEqual(await firstDelete(), ref);
    await stale(ref);
  });
}

test("a ref means nothing in another tab, in a removed frame or after a reload, even under a new hub", async (t) => {
  const body = '<button>Go</button><iframe srcdoc="<button>Framed</button>"></iframe>';
  const [one, other] = [await world.page(body, { t }), await world.page(body, { t })];
  const [ref, framed] = [await refOn("Go", one.tab), await refOn("Framed", one.tab)];
  await refOn("Go", other.tab);
  await stale(ref, other.tab);
  await one.evaluate(() => document.querySelector("iframe").remove());
  await stale(framed, one.tab);

  await world.killHub();
  await eventually(() => agent.call("get_page_info", { tab: one.tab }));
  await one.reload();
  const next = await eventually(() => refOn("Go", one.tab));
  assert.ok(Number(next.slice(2)) > Number(framed.slice(2)));
  await stale(ref, one.tab);
});
