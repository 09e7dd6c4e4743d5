// Steps on the selects, editors, masks and sortable lists of real libraries have their effect, or fail.
import assert from "node:assert/strict";
import { join } from "node:path";
import { build } from "esbuild";
import { inEachEngine } from "../harness/engines.mjs";
import { repository } from "../harness/index.mjs";

const routes = { "/refuse": (_, response) => response.writeHead(422).end() };
for (const name of ["selects", "editors", "lists"]) {
  const entryPoints = [join(repository, `tests/apps/widgets/${name}.jsx`)];
  const { outputFiles } = await build({ entryPoints, bundle: true, jsx: "automatic", minify: true, write: false });
  routes[`/${name}.js`] = outputFiles[0].text;
}

inEachEngine(routes, async (t, { agent, open, evaluate, act, failure }) => {
  const load = (name) => open(`<div id="root"></div><script src="/${name}.js"></script>`);
  const value = () => evaluate("window.value");
  async function show(example) {
    await evaluate(`(show(${JSON.stringify(example)}), true)`);
    await agent.call("wait_for", { selector: "#after", timeout: 30_000 });
  }

  await load("selects");
  await t.test("select waits for a popover that is closing", async () => {
    await show("radix");
    await act(["click", "#open"], ["click", "#close"], ["select", "#fruit", "Plum"]);
    assert.equal(await value(), "Plum");
  });

  await t.test("select fails when the page keeps its earlier choice", async () => {
    await show("radixFixed");
    assert.match(await failure(["select", "#fruit", "Pear"]), /"Pear" was clicked, but .* still shows "Pearl"/);
    await show("reactSelectFixed");
    assert.match(await failure(["select", "#fruit", "Pear"]), /"Pear" was clicked, but .* still shows "Select\.\.\."/);
  });

  for (const example of ["reactSelect", "reactSelectPlain", "reactSelectAsync", "materialAutocomplete"]) {
    await t.test(`select chooses in ${example}`, async () => {
      await show(example);
      await act(["select", "#fruit", "Pear"], ["select", "#fruit", "Plum"]);
      assert.equal(await value(), "Plum");
    });
  }

  await t.test("select adds to a list that takes several, and closes it", async () => {
    await show("materialSelect");
    await act(["select", "#fruit", "Apple\nPlum"], ["click", "#after"]);
    assert.deepEqual(await value(), ["Apple", "Plum"]);
  });

  await t.test("a click on a placeholder goes to its widget", async () => {
    for (const [example, placeholder] of [
      ["reactSelect", "Select..."],
      ["radix", "Choose"],
    ]) {
      await show(example);
      await act(["click", `text=${placeholder}`], ["click", "role=option[name=Plum]"]);
      assert.equal(await value(), "Plum");
    }
  });

  await t.test("check fails when the page takes the tick back", async () => {
    await show("radixCheckbox");
    assert.match(await failure(["check", "#terms"]), /did not let it become checked/);
  });

  await t.test("an empty date field with transparent parts is typed in and filled", async () => {
    await show("materialDate");
    await act(["click", "role=spinbutton[name=Month]"], ["type", undefined, "01152030"]);
    assert.equal(await value(), "2030-01-15");
    await show("materialDate");
    assert.match(await failure(["fill", "role=group", "2031-02-03"]), /in the form MM\/DD\/YYYY/);
    await act(["fill", "role=group", "02/03/2031"]);
    assert.equal(await value(), "2031-02-03");
  });

  await t.test(
    "select scrolls a virtual list whose rows have no role, and reads a fixed trigger's list back",
    async () => {
      await open(`<button id="sort" aria-expanded="false" aria-controls="spoken">Sort by</button>
      <div id="popup" hidden><div id="spoken" role="listbox" style="width:0;height:0;overflow:hidden"><div role="option">0</div></div>
      <div id="scroller" style="height:100px;overflow:auto"><div id="rows" style="height:2000px;position:relative"></div></div></div>
      <script>toggle = (open) => { popup.hidden = !open; sort.ariaExpanded = open; draw() };
      draw = scroller.onscroll = () => { rows.innerHTML = [0, 1, 2, 3, 4].map((n) => n + Math.floor(scroller.scrollTop / 20))
        .map((n) => \`<div aria-selected="\${window.value === "Row " + n}" style="position:absolute;top:\${n * 20}px">Row \${n}</div>\`).join("") };
      sort.onclick = () => toggle(true); onkeydown = () => toggle(false);
      rows.onclick = ({ target }) => { window.value = target.textContent; toggle(false) }</script>`);
      await act(["select", "#sort", "Row 32"]);
      assert.deepEqual(await evaluate("[window.value, popup.hidden]"), ["Row 32", true]);
    },
  );

  await load("editors");
  for (const editor of ["contenteditable", "ProseMirror", "Lexical", "CodeMirror"]) {
    await t.test(`${editor} is typed in where it was clicked`, async () => {
      await show(editor);
      const report = await act(["click", ":is(p, .cm-line):nth-child(2)"], ["type", undefined, " one"]);
      assert.deepEqual(await value(), ["First", "Second one", "Third"]);
      assert.doesNotMatch(report, /the value/);
    });

    await t.test(`${editor} takes keys, and text for one of its lines`, async () => {
      await show(editor);
      await act(["type", ":is(p, .cm-line):nth-child(1)", "!?"], ["press", undefined, "Backspace"]);
      await act(["type", undefined, "\nNew"], ["fill", ":is(p, .cm-line):nth-child(4)", "Last"]);
      assert.deepEqual(await value(), ["First!", "New", "Second", "Last"]);
    });
  }

  await t.test("a mask's value is reported as reformatted, and as not kept only when text was lost", async () => {
    const reformatted = (held) => `the page reformatted the value: the field holds "${held}"`;
    const lineOf = async (...steps) => (await act(...steps)).match(/^the page .*/m)?.[0];
    await show("phone");
    assert.equal(await lineOf(["fill", "#field", "5551234567"]), reformatted("+1 (555) 123-4567"));
    assert.equal(await lineOf(["fill", "#field", "5551234567"]), reformatted("+1 (555) 123-4567"));
    assert.match(await lineOf(["fill", "#field", "call me"]), /did not keep/);
    await show("phone");
    assert.equal(await lineOf(["type", "#field", "5557654321"]), reformatted("+1 (555) 765-4321"));
    await show("amount");
    assert.equal(await lineOf(["fill", "#field", "1234.5"]), reformatted("1,234.5"));
    assert.equal(await value(), "1234.5");
  });

  await load("lists");
  for (const list of ["@hello-pangea/dnd", "dnd-kit", "dnd-kit with a delay", "SortableJS", "SortableJS by pointer"]) {
    await t.test(`drag moves a row of ${list}`, async () => {
      await show(list);
      await act(["drag", "#a", "#c"]);
      assert.deepEqual(await value(), ["b", "c", "a", "d"]);
      await act(["drag", "#d", "#b"]);
      assert.deepEqual(await value(), ["d", "b", "c", "a"]);
    });
  }
});
