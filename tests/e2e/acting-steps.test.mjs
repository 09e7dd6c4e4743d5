// act's steps, uploads, navigate and wait_for.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const project = world.project("shop", {
  ".gitignore": "build/\n*.pem\n",
  "data/prices.csv": "pear,2\n",
  "data/größe.txt": "ü",
  ".env": "private",
  ".config/notes.txt": "private",
  "build/out.txt": "private",
  "server.pem": "private",
});
const agent = await world.agent({ cwd: project });

const stepsOf = (steps) => steps.map(([action, selector, value]) => ({ action, selector, value }));
const act = async (...steps) => (await agent.call("act", { steps: stepsOf(steps), timeout: 30_000 })).notes;
const failure = (...steps) => agent.error("act", { steps: stepsOf(steps) });

test("pointer steps", async (t) => {
  const page = await world.page(
    `<script>seen = []; note = (event) => seen.push(event.type + " " + event.target.id + " " + event.detail)</script>
    <p id="row" onclick="note(event)" ondblclick="note(event)" oncontextmenu="note(event); return false" onmouseenter="note(event)">Row</p>
    <p id="card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'Moved')" ondragend="note(event)">Card</p>
    <p id="lane" ondragover="return false" ondrop="this.append(event.dataTransfer.getData('text/plain'))" style="height:50px"></p>
    <p id="knob" onpointerdown="setPointerCapture(event.pointerId); from = event.clientY" onpointerup="seen.push(event.clientY - from)">Knob</p>`,
    { t },
  );
  const report = await act(
    ["hover", "#row"],
    ["dblclick", "#row"],
    ["rightclick", "#row"],
    ["drag", "#card", "#lane"],
    ["drag", "#knob", "0,120"],
  );
  assert.equal(report, '~ p#lane "Moved"\nno errors logged');
  const expected = [
    "mouseenter row 0",
    "click row 1",
    "click row 2",
    "dblclick row 2",
    "contextmenu row 0",
    "dragend card 0",
    120,
  ];
  assert.deepEqual(await page.evaluate(() => seen), expected);
});

test("form steps", async (t) => {
  const page = await world.page(
    `<form onsubmit="event.preventDefault(); sent = [...new FormData(this)].join(' ')">
      <input name="city" onkeyup="keys += event.key"><input name="mail" type="email" value="a@"><input name="price" type="number">
      <input name="digits" onkeydown="return /\\d/.test(event.key)"><textarea name="note"></textarea>
      <select name="size"><option>Small<option value="l">Large</select>
      <select name="tags" multiple><option>a<option>b<option>c</select>
      <input name="gift" type="checkbox"><input name="news" type="checkbox" checked><input id="stuck" type="checkbox" onclick="return false">
      <button>Send</button></form><div id="editor" contenteditable>Dear</div><script>keys = ""</script>`,
    { t },
  );
  const report = await act(
    ["fill", "[name=city]", "Os"],
    ["type", "[name=city]", "lo 😀"],
    ["type", "[name=mail]", "b.test"],
    ["type", "[name=price]", 12],
    ["type", "[name=digits]", "4x2"],
    ["type", "[name=note]", "a\nb"],
    ["type", "#editor", " Ada"],
    ["select", "[name=size]", "Large"],
    ["select", "[name=tags]", "a\nc"],
    ["check", "[name=gift]"],
    ["check", "[name=gift]", true],
    ["check", "[name=news]", false],
    ["press", "[name=city]", "Enter"],
  );
  const form = "city,Oslo 😀 mail,a@b.test price,12 digits,42 note,a\nb size,l tags,a tags,c gift,on";
  assert.deepEqual(await page.evaluate(() => [sent, keys, editor.textContent.replace(/\s/, " ")]), [
    form,
    "lo 😀Enter",
    "Dear Ada",
  ]);
  assert.deepEqual(report.match(/.*did not keep.*/g), ['the page did not keep the value: the field holds "42"']);
  assert.match(await failure(["check", "#stuck"]), /did not let it become checked/);
});

test("scrolling runs the page's handlers before the reply", async (t) => {
  const page = await world.page(
    `<div id="feed" style="height:100px;overflow:auto"><p style="height:900px"></p><p id="end">End</p></div><p style="height:3000px"></p><p id="foot">Foot</p>
    <script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && end.append(" reached")).observe(end)</script>`,
    { t },
  );
  assert.match(await act(["scroll", "#feed", "bottom"]), /^~ p#end "End reached"\nscrolled div#feed to (\d+) of \1 px/);
  assert.match(await act(["scroll", undefined, 250]), /^scrolled the page to 250 of/);
  await act(["scroll", "#foot"]);
  assert.ok(await page.evaluate(() => foot.getBoundingClientRect().bottom <= innerHeight));
  assert.match(await act(["scroll", undefined, "bottom"]), /^nothing scrolled/);
});

test("steps cross a navigation, and a failing one says what came before it", async (t) => {
  const second = `<button onclick="console.error('no stock'); setTimeout(() => this.after('Sold out'), 600)">Buy</button><button id="pay" disabled>Pay</button>`;
  await world.page('<a href="/second">Next</a>', { t, routes: { "/second": second } });
  const text = await failure(
    ["click", "a"],
    ["click", "text=Buy"],
    ["wait", undefined, "sold out"],
    ["wait", undefined, 1],
    ["click", "#pay"],
    ["click", "text=Buy"],
  );
  assert.match(text, /^Step 5 of 6 \(click "#pay"\) failed, after steps 1 to 4 were done: button#pay is disabled/);
  assert.match(text, /^error "no stock"(?!.*times)[\s\S]*^navigated to \/second/m);
});

test("a step that is wrong in itself stops the call before any has run", async (t) => {
  const page = await world.page('<button onclick="this.remove()">Once</button>', { t });
  for (const [step, problem] of [
    [["fill", "input"], /fill needs a value/],
    [["click"], /click needs a selector/],
    [["check", "input", "maybe"], /true or false/],
    [["scroll", undefined, "far"], /number of pixels/],
    [["type", "input", "x".repeat(2001)], /at most 2000 characters/],
    [["wait", undefined, 40_001], /at most 40000 ms/],
    [["wait", undefined, " "], /a selector or a text/],
    [["swipe", "p"], /steps\[1\]\.action: unknown variant/],
  ]) {
    assert.match(await failure(["click", "button"], step), problem);
  }
  assert.match(await failure(), /1 to 50 steps/);
  assert.equal(await page.locator("button").count(), 1);
});

test("upload hands project files to an input or a drop zone, and no others", async (t) => {
  const page = await world.page(
    `<label id="pick">Choose <input type="file" multiple hidden onchange="take(files)"></label><input id="one" type="file">
    <p id="zone" ondragover="return false" ondrop="take(event.dataTransfer.files); return false">Drop</p>
    <script>got = []; take = (files) => got.push(...files)</script>`,
    { t },
  );
  const taken = () =>
    page.evaluate(() => Promise.all(got.splice(0).map(async (file) => [file.name, file.type, await file.text()])));
  const prices = ["prices.csv", "text/csv", "pear,2\n"];
  await act(
    ["upload", "#pick", `data/prices.csv\n${join(project, "data/größe.txt")}`],
    ["upload", "#zone", "./data/prices.csv"],
  );
  assert.deepEqual(await taken(), [prices, ["größe.txt", "text/plain", "ü"], prices]);

  writeFileSync(join(world.folder, "beside.txt"), "private");
  symlinkSync(join(world.folder, "beside.txt"), join(project, "linked.txt"));
  symlinkSync(join(project, ".env"), join(project, "settings.txt"));
  symlinkSync(join(project, "build"), join(project, "public"));
  world.project("shop/build/nested", { "inner.txt": "private" });
  mkdirSync(join(project, "folder"));
  writeFileSync(join(project, "large.bin"), Buffer.alloc((10 << 20) + 1));
  for (const [path, cause] of Object.entries({
    "../beside.txt": /outside the project/,
    "linked.txt": /outside the project/,
    ".env": /dotfile/,
    "settings.txt": /dotfile/,
    ".config/notes.txt": /dot-folder/,
    "server.pem": /git ignores it/,
    "public/out.txt": /git ignores it/,
    "build/nested/inner.txt": /git ignores it/,
    folder: /not a regular file/,
    "missing.txt": /not found/,
    "large.bin": /at most 10 MB/,
  })) {
    assert.match(await failure(["upload", "#pick", path]), cause);
  }
  assert.match(await failure(["upload", "#one", "data/prices.csv\ndata/prices.csv"]), /takes one file/);
  assert.deepEqual(await taken(), []);
});

test("navigate goes to paths, through the history and to other origins", async (t) => {
  const first = await world.site({ "/": "First", "/broken": '<script>fetch("/missing"); null.start()</script>' });
  const other = await world.site({ "/": "<h1>Other</h1>", "/bare": "<!doctype html>Bare" });
  const page = await world.open(first.url);
  t.after(() => page.close());
  const go = (url) => agent.call("navigate", { url });
  const broken = await go("/broken");
  assert.deepEqual(broken.json, { url: `${first.url}/broken`, title: "Test page" });
  assert.match(broken.notes, /^uncaught "TypeError/m);
  assert.match(broken.notes, /^GET \/missing 404/m);
  assert.equal((await go("back")).json.url, `${first.url}/`);
  assert.equal((await go("forward")).json.url, `${first.url}/broken`);
  assert.match(await agent.error("navigate", { url: "forward", timeout: 100 }), /no page to go forward to/);
  assert.match((await go("reload")).notes, /^uncaught "TypeError/m);
  assert.equal((await go("#part")).json.url, `${first.url}/broken#part`);
  for (const url of ["javascript:document.title = 'ran'", `file://${project}/data/prices.csv`]) {
    assert.match(await agent.error("navigate", { url }), /does not open "(javascript|file)" URLs/);
  }
  assert.equal((await go(`localhost:${other.port}`)).json.url, `${other.url}/`);
  assert.equal((await agent.json("click", { selector: "h1" })).tag, "h1");
  assert.match(await agent.error("navigate", { url: "/bare", timeout: 300 }), /has not connected[\s\S]*\/bare/);
});

test("wait_for waits for an element or a text to show or go, across a navigation", async (t) => {
  const late = '<p id="spinner">Loading</p><div id="host"></div>';
  const page = await world.page('<p id="note" hidden>Order placed</p>', { t, routes: { "/late": late } });
  const wait = (condition) => agent.call("wait_for", { timeout: 40_000, ...condition });
  assert.match(
    await agent.error("wait_for", { text: "Order placed", timeout: 50 }),
    /"Order placed" has not shown after 50 ms/,
  );
  assert.match(await agent.error("wait_for", { selector: "#note", timeout: 0 }), /"#note" has not shown/);
  assert.match(await agent.error("wait_for", { selector: "##" }), /not a valid selector/);
  assert.match(await agent.error("wait_for", {}), /Give a selector or a text/);

  await Promise.all([wait({ selector: "#spinner" }), agent.call("navigate", { url: "/late" })]);
  assert.match(await agent.error("wait_for", { text: "Loading", gone: true, timeout: 0 }), /is still shown/);
  const waits = [wait({ selector: "#spinner", gone: true }), wait({ selector: "#host", text: "Order placed" })];
  await agent.call("get_page_info");
  await page.evaluate(() => {
    spinner.hidden = true;
    host.attachShadow({ mode: "open" }).innerHTML = "Order <b>placed</b>";
  });
  for (const reply of await Promise.all(waits)) assert.equal(typeof reply.json.waitedMs, "number");
});
