import assert from "node:assert/strict";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { COLUMNS, invoices, tablePage } from "../apps/reading/table.mjs";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const outline = async (args) =>
  (await agent.call("snapshot", args)).text.replace(/@e\d+/g, "@").replace(/^page .*\n/, "");

async function allPages() {
  const replies = [await agent.call("snapshot")];
  const nextOffset = () => /offset=(\d+)/.exec(replies.at(-1).notes)?.[1];
  while (nextOffset()) {
    replies.push(await agent.call("snapshot", { offset: Number(nextOffset()) }));
  }
  return replies;
}

const ACCOUNT = `<nav aria-label="Main"><ul><li><a href="/home"><img alt="Home"></a></li></ul></nav>
  <h1>Your <em>account</em></h1><p>Read the <a href="#terms">terms</a> first.</p>
  <form><label>Email <input type="email" value="ada@app.test" required></label>
    <label><input type="checkbox" checked> Remember me</label>
    <select aria-label="Plan"><option>Free</option><option selected>Pro</option></select>
    <button aria-label="Close">×</button><button disabled>Save</button></form>
  <div onclick="open()">Card</div><label><input type="checkbox" checked hidden>Dark</label><span tabindex="0"></span>
  <div contenteditable aria-label="Bio">Hello</div>
  <details><summary>More</summary>Folded</details><p hidden>Gone</p>
  <p style="visibility:hidden">Unseen <b style="visibility:visible">Seen</b></p>
  <table><tr><th>Name</th><th></th></tr><tr><td>Bob</td><td>Admin <button>Edit</button></td></tr></table>
  <div role="alert">Saved "it"
no errors</div><iframe title="Ad" src="data:text/html,x"></iframe>`;

test("the outline says each visible thing once", async (t) => {
  const page = await world.page(ACCOUNT, { t });
  assert.equal((await agent.call("snapshot")).text.split("\n")[0], `page "Test page" "${page.url()}"`);
  assert.equal(
    await outline(),
    `navigation "Main" @
 list
  listitem: link "Home" @ href="/home"
heading level=1: "Your account"
"Read the"
link "terms" @ href="#terms"
"first."
form @
 textbox "Email" @ required type=email value="ada@app.test"
 checkbox "Remember me" @ checked
 combobox "Plan" @ value="Pro": "Free" "Pro"
 button "Close" @: "×"
 button "Save" @ disabled
clickable @: "Card"
clickable @ checked: "Dark"
textbox "Bio" @: "Hello"
button "More" @ collapsed
"Seen"
table @
 row: "Name",""
 row: "Bob","Admin" button "Edit" @
alert @: "Saved \\"it\\" no errors"
iframe "Ad" @ crossOrigin`,
  );
});

test("selector, find and interactive narrow it", async (t) => {
  await world.page(ACCOUNT, { t });
  assert.equal(await outline({ selector: "table", interactive: true }), 'table @\n row: "Bob",button "Edit" @');
  assert.equal(await outline({ find: "REMEMBER  me" }), 'form @\n checkbox "Remember me" @ checked');
  assert.match(await outline({ find: '"Main"' }), /link "Home"/);
  assert.match(await outline({ find: 'Saved "it"' }), /^alert/);
  assert.equal(await outline({ find: "Folded" }), 'No line has "Folded".');
  assert.doesNotMatch(await outline({ interactive: true }), /account|first|Saved/);
  assert.match(await agent.error("snapshot", { selector: "[hidden]" }), /hidden \(display:none\)/);
});

test("a 300-row table costs at most 13,400 tokens, with every cell and button", async (t) => {
  await world.page(tablePage(300), { t });
  const replies = await allPages();
  const encoding = getEncoding("o200k_base");
  const tokens = replies.reduce((sum, { text }) => sum + encoding.encode(text).length, 0);
  t.diagnostic(`${tokens} tokens in ${replies.length} pages`);
  assert.ok(tokens <= 13_400);

  const lines = replies.flatMap(({ blocks }) => blocks[0].split("\n"));
  const cells = (row) => ` row: ${JSON.stringify(row).slice(1, -1)}`;
  assert.deepEqual(
    lines.slice(1).map((line) => line.replace(/@e\d+/, "@")),
    [
      'heading level=1: "Invoices"',
      'textbox "Search" @',
      "table @",
      cells(COLUMNS),
      ...invoices(300).map((row) => `${cells(row)},button "Edit" @`),
    ],
  );
  const { path, rect } = await agent.json("inspect_element", { selector: /@e\d+/.exec(lines.at(-1))[0] });
  assert.match(path, /td > button$/);
  assert.deepEqual(rect, (await agent.json("inspect_element", { selector: "tr:last-child button" })).rect);
});

test("later pages come from the same snapshot, until another tool is called", async (t) => {
  const page = await world.page(tablePage(600), { t });
  const offset = Number(/offset=(\d+)/.exec((await agent.call("snapshot")).notes)[1]);
  await page.evaluate(() => document.querySelector("table").remove());
  assert.match(await outline({ offset }), /^ row: "INV-/);
  await agent.call("get_page_info");
  assert.match(await outline({ offset }), /past the end/);
});

test("a text longer than a reply, and one nested 400 deep, are both there whole", async (t) => {
  const words = Array.from({ length: 12_000 }, (_, n) => `w${n}`).join(" ");
  await world.page(`<p>${words}</p>${'<div role="log">'.repeat(400)}core`, { t });
  const text = (await allPages()).map(({ blocks }) => blocks[0]).join("\n");
  assert.equal(text.match(/\bw\d+/g).join(" "), words);
  assert.match(text, /"core"$/);
});
