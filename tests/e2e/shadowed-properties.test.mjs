// A form's fields and a document's named elements hide DOM properties of the same names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SHADOWABLE } from "../../bridge/page/bundling/guard-reads.mjs";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

// The tests' own driver needs a working document, so a page takes these names only once it is open.
async function open(t, formNames, documentNames) {
  const page = await world.page(
    `<main><form id="order" class="card" aria-label="Order" style="width:200px"><label>Note <input id="note"></label>
      <button id="save" type="button" onclick="said.textContent='Saved'">Save</button><p id="said"></p></form></main>`,
    { t },
  );
  await page.evaluate(
    ([formNames, documentNames]) => {
      const { body } = document;
      const named = (tag, names) => names.map((name) => `<${tag} name="${name}" hidden>`).join("");
      document.forms[0].insertAdjacentHTML("beforeend", named("input", formNames));
      body.insertAdjacentHTML("beforeend", named("img", documentNames));
    },
    [formNames, documentNames],
  );
}

/** The replies of the tools that walk through the form. */
async function replies() {
  const text = async (tool, args) => (await agent.call(tool, args)).text.replace(/@e\d+|page-\d+/g, "");
  return [
    await text("inspect_element", { selector: "#save", properties: ["color"] }),
    await text("inspect_element", { selector: "form" }),
    await text("query_dom", { selector: 'role=form[name="Order"]' }),
    await text("snapshot"),
    await text("fill", { selector: "#note", value: "Fragile" }),
    await text("click", { selector: "text=Save" }),
    await text("press_key", { selector: "#note", key: "Tab" }),
    await text("hover", { selector: "form" }),
    await text("audit", { kind: "accessibility" }),
    await text("screenshot", { selector: "form" }),
    await text("get_page_info"),
  ];
}

let plain;

for (const [title, formNames, documentNames] of [
  ["a field named parentElement or firstChild", ["parentElement", "firstChild"], []],
  ["a field for each of a form's properties", [...SHADOWABLE], []],
  ["an image for each of a document's properties", [], [...SHADOWABLE]],
]) {
  test(`${title} changes no reply`, async (t) => {
    if (!plain) {
      await open(t, [], []);
      plain = await replies();
    }
    await open(t, formNames, documentNames);
    assert.deepEqual(await replies(), plain);
  });
}
