import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { PLANS, placeOf, plansApp } from "../apps/plans/site.mjs";
import { eventually, useWorld } from "../harness/index.mjs";
import { PANEL_ON, panelOf } from "../harness/panel.mjs";

const world = await useWorld();
const { cwd, routes } = await plansApp(world);
const agent = await world.agent({ cwd });

/** Each test has an origin, and so a thread, of its own. */
async function openPanel(t, body = PLANS, more = {}) {
  const site = await world.site({ ...routes, ...more, "/": body });
  const page = await world.open(`${site.url}/`, { viewport: { width: 900, height: 600 } });
  t.after(() => page.close());
  if (body === PLANS) await page.waitForSelector("#team");
  return { page, panel: await panelOf(page) };
}

const messages = () => agent.call("get_user_messages", { wait: 40_000 });
const hasPanel = (page) => page.evaluate(() => document.querySelector("tabwire-ui") !== null);

/** The image's size, and its colour at each point. */
function lookAt(page, { data }, points) {
  const look = async ([data, points]) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    pen.drawImage(bitmap, 0, 0);
    const hex = ([x, y]) => new Uint8Array(pen.getImageData(x, y, 1, 1).data.slice(0, 3)).toHex();
    return [bitmap.width, bitmap.height, ...points.map(hex)];
  };
  return page.evaluate(look, [data, points]);
}

test("the agent gets the text, the picked element's source line and the sketch, and the user sees its answer", async (t) => {
  const { page, panel } = await openPanel(t);
  await panel.shows(new RegExp(agent.name));
  await panel.open();
  await panel.pick("#team");
  assert.equal(await page.textContent("#chosen"), "Current plan: none");

  await panel.press("Sketch on the page");
  await panel.drag([500, 100], [600, 100]);
  await panel.press("Rectangle");
  await panel.drag([500, 200], [600, 260]);
  await panel.press("Ellipse");
  await panel.drag([500, 300], [600, 360]);
  await panel.drag([700, 300], [800, 360]);
  await panel.press("Undo");
  await panel.press("Text");
  await page.mouse.click(650, 150);
  await page.keyboard.type("wider\n");
  await panel.press("Arrow");
  await panel.press("Blue");
  await panel.drag([480, 60], [100, 45]);
  await panel.press("Attach");
  await panel.send("Make this stand out");
  await panel.shows(/Make this stand out.*Sent/s);

  assert.match((await agent.call("get_page_info")).notes, /1 message .* waiting/);
  const { text, images } = await messages();
  assert.match(text, new RegExp(`^Page text from the panel of ${new URL(page.url()).origin}, tab ${page.tab}:`));
  assert.match(text, /\nsays "Make this stand out"\nelement "button#team", selector "#team", text "Choose Team"\n/);
  assert.ok(text.includes(`source ${placeOf("onClick={choose}")} \`<button`) && text.includes('in "Plan"'), text);
  assert.match(text, /image: sketch "pen, rectangle.*, ellipse.*, text 'wider', arrow on h1"/);
  const [red, blue, paper] = ["f0325a", "2b7fff", "f6f7f9"];
  const button = await page.locator("#team").boundingBox();
  const points = [
    [550, 100],
    [550, 200],
    [550, 300],
    [750, 300],
    [470, 59],
    [button.x + 5, button.y + 15],
    [850, 570],
  ];
  assert.deepEqual(await lookAt(page, images[0], points), [900, 600, red, red, red, paper, blue, "4f46e5", paper]);

  await panel.shows(/Read/);
  assert.equal((await agent.call("get_page_info")).notes, "");
  await agent.call("show_user", { text: "<img src=x onerror=alert(1)> Done", selector: "#team" });
  await panel.shows(/Answered\n<img src=x onerror=alert\(1\)> Done/);
  const { x, y, width, height } = await panel.box(".pointed");
  assert.deepEqual([x, y, width, height].map(Math.round), Object.values(button).map(Math.round));
});

test("design iteration goes from request through chat to acceptance, and leaves the original nodes", async (t) => {
  const { page, panel } = await openPanel(t);
  const original = await page.$("#team");
  const markup = await page.innerHTML("#root");
  await panel.open();
  await panel.pick("#team", "Design alternatives");
  await panel.send("Something bolder");
  const request = (await messages()).text;
  assert.match(request, /says "Something bolder"\ndesign: asks for alternatives.*html "<button type=.*Choose Team/s);
  assert.ok(request.includes(placeOf("onClick={choose}")));

  const hostile = `<script>window.ran = 1</script><img src="x:" onerror="window.ran = 1"><a href="javascript:window.ran = 1">a</a>`;
  const { notes } = await agent.call("show_user", {
    alternatives: [
      { label: "Loud", html: `<div id="loud" style="color: red">Go Team${hostile}</div>` },
      { label: "Green", html: "<style>#team { background: green }</style>" },
    ],
  });
  assert.match(notes, /alternative 1.*<script>, href, onerror/);
  await panel.shows(/1\/2 Loud/);
  await page.click("#loud a");
  assert.deepEqual([await original.isVisible(), await page.evaluate(() => window.ran)], [false, undefined]);

  const background = () => original.evaluate((button) => getComputedStyle(button).backgroundColor);
  await panel.press("Next alternative");
  assert.deepEqual([await original.isVisible(), await background()], [true, "rgb(0, 128, 0)"]);
  await panel.send("Darker?");
  assert.match((await messages()).text, /says "Darker\?"\ndesign: is looking at alternative 2 "Green"/);
  await panel.press("Previous alternative");
  await panel.press("Accept");
  assert.match((await messages()).text, /design: accepted alternative 1 "Loud".*\n {2}html "<div id=/);

  assert.deepEqual([await page.innerHTML("#root"), await background()], [markup, "rgb(79, 70, 229)"]);
  await original.click();
  assert.equal(await page.textContent("#chosen"), "Current plan: Team");
  const { text } = await agent.call("get_timeline", { types: ["design_state", "design_request", "design_chat"] });
  assert.deepEqual(text.match(/design_\w+/g), ["design_state", "design_request", "design_chat", "design_state"]);
});

test("a preview goes when the panel closes, and when the app removes its element", async (t) => {
  const { page, panel } = await openPanel(
    t,
    `${PANEL_ON}<table><tr id="row" style="display: block"><td>a</td></tr></table>`,
  );
  const markup = await page.innerHTML("table");
  const alternatives = [{ html: "<tr><td>b</td></tr>" }];
  assert.match(await agent.error("show_user", { alternatives }), /Give the selector/);
  await agent.call("show_user", { selector: "#row", alternatives });
  assert.equal((await page.innerText("table")).trim(), "b");
  await panel.press("Close the panel");
  assert.equal(await page.innerHTML("table"), markup.replace("block", "block;"));
  await agent.call("show_user", { selector: "#row", alternatives });
  await page.evaluate(() => document.getElementById("row").remove());
  assert.equal(await page.locator("tr").count(), 0);
});

for (const modal of ["radix", "native"]) {
  test(`over a ${modal} modal, text lands in the panel, the modal stays and no shortcut fires`, async (t) => {
    const { page, panel } = await openPanel(t);
    await page.click(`#open-${modal}`);
    await page.waitForSelector(`#${modal} input:focus`);
    await page.evaluate(() => {
      window.heard = [];
      for (const type of ["keydown", "keyup", "input", "pointerdown", "mousedown", "click", "focusout"]) {
        addEventListener(type, () => window.heard.push(type), true);
      }
    });
    await panel.open();
    await panel.pick(`#${modal} h2`);
    await panel.send("k / ? g");
    assert.match((await messages()).text, /says "k \/ \? g"\nelement "h2/);
    assert.deepEqual(await page.evaluate(() => window.heard), []);

    await page.keyboard.type("half");
    await agent.call("fill", { selector: `#${modal} input`, value: "agent" });
    await page.keyboard.type(" done");
    assert.equal(await panel.inside((root) => root.querySelector("textarea").value), "half done");
    await page.keyboard.press("Escape");
    await page.keyboard.type("!");
    assert.match(await page.inputValue(`#${modal} input`), /^(agent!|!agent)$/);
    assert.ok(await page.isVisible(`#${modal}`));
  });
}

test("an area screenshot shows that area, and a secret in the text is redacted", async (t) => {
  const square = `<div style="position: absolute; left: 100px; top: 100px; width: 50px; height: 50px; background: #00f"></div>`;
  const { page, panel } = await openPanel(t, PANEL_ON + square);
  await panel.open();
  await panel.press("Area screenshot");
  await panel.drag([200, 160], [100, 100]);
  await panel.send("Fails with password=hunter2hunter2");
  const { text, images } = await messages();
  assert.match(text, /says "Fails with password=(?!hunter2).*\nimage: area "100x60 at 100,100/);
  assert.deepEqual(
    await lookAt(page, images[0], [
      [25, 25],
      [75, 25],
    ]),
    [100, 60, "0000ff", "ffffff"],
  );
});

test("a picture keeps the margins at the top of the page and above a <pre>, so marks lie where they were drawn", async (t) => {
  const { page, panel } = await openPanel(
    t,
    `${PANEL_ON}<h1>Top</h1>a<pre>b</pre><p id="bar" style="height: 8px; background: #00f">`,
  );
  await panel.open();
  await panel.sketch([500, 300], [600, 400]);
  await panel.send("Here");
  const { y } = await page.locator("#bar").boundingBox();
  assert.deepEqual(await lookAt(page, (await messages()).images[0], [[50, y + 4]]), [900, 600, "0000ff"]);
});

test("the indicator changes no layout, shows in no result, and lets an agent click what is under it", async (t) => {
  const under = `<button style="position: fixed; right: 20px; bottom: 20px" onclick="this.textContent = 'Hit'">Under</button>`;
  const { page, panel } = await openPanel(t, `${PANEL_ON}<style>html { display: grid; gap: 50px }</style>${under}`);
  const layout = () => [document.querySelector("body > :last-child").localName, document.documentElement.offsetHeight];
  assert.deepEqual(await page.evaluate(layout), ["button", 16]);
  await agent.call("click", { selector: "button" });
  assert.equal(await page.textContent("button"), "Hit");
  const acting = agent.call("wait_for", { text: "Later", timeout: 40_000 });
  await panel.box(".acting");
  await page.evaluate(() => document.body.append("Later"));
  await acting;
  for (const [tool, args] of [
    ["query_dom", { selector: "*" }],
    ["get_html", { selector: "html" }],
    ["snapshot"],
    ["get_timeline"],
  ]) {
    assert.doesNotMatch((await agent.call(tool, args)).text, /tabwire-ui|indicator|Message the agent/);
  }
});

test("its place, the draft and a dismissal outlive a reload, unseen by the app", async (t) => {
  const { page, panel } = await openPanel(t, PANEL_ON);
  await panel.drag(await panel.centre("Message the agent"), [120, 40]);
  const place = await panel.box(".pill");
  assert.ok(place.x < 120 && place.y < 40);
  await panel.open();
  await panel.sketch([500, 300], [600, 400]);
  await page.keyboard.type("Half a thought");
  await page.reload();
  await panel.shows(/sketch/, ".chips");
  assert.deepEqual(await panel.box(".pill"), place);
  assert.equal(await panel.inside((root) => root.querySelector("textarea").value), "Half a thought");
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);

  await panel.press("Hide Tabwire in this tab");
  assert.equal(await hasPanel(page), false);
  await Promise.all([page.waitForResponse(/composer\.js/), page.reload()]);
  assert.equal(await hasPanel(page), false);
  await agent.call("show_user", { text: "Back again" });
  await panel.shows(/Back again/);
});

test("it is off under test runners, by the page's wish and by the user's setting", async (t) => {
  const hide = `<script>Object.defineProperty(navigator, "webdriver", { value: false })</script>`;
  for (const [body, reason] of [
    ["", /test runner/],
    [`${hide}<script>window.Cypress = {}</script>`, /test runner/],
    [`${hide}<script>window.TABWIRE_PANEL = false</script>`, /TABWIRE_PANEL/],
  ]) {
    const page = await world.page(body, { t });
    assert.match(await agent.error("show_user", { text: "Hello" }), reason);
    assert.equal(await hasPanel(page), false);
  }
  await openPanel(t, hide);

  const { page, panel } = await openPanel(t, PANEL_ON);
  await world.request({ method: "changeSettings", showPanel: false });
  await eventually(async () => !(await hasPanel(page)));
  assert.match(await agent.error("show_user", { text: "Hello" }), /settings/);
  await world.request({ method: "changeSettings", showPanel: true });
  await panel.box(".pill");
});

test("it works under a strict CSP with Trusted Types, and breaks no rule of it", async (t) => {
  const hub = `127.0.0.1:${world.port}`;
  const policy = `default-src 'none'; script-src 'self' ${hub}; connect-src ws://${hub}; require-trusted-types-for 'script'`;
  const head = `<meta http-equiv="content-security-policy" content="${policy}"><script src="/on.js"></script>${world.scriptTag()}`;
  const on = `window.TABWIRE_PANEL = true; window.broken = []; addEventListener("securitypolicyviolation", (event) => broken.push(event.violatedDirective))`;
  const { page, panel } = await openPanel(t, `<!doctype html><head>${head}</head><h1>Strict</h1>`, { "/on.js": on });
  await panel.open();
  await panel.pick("h1", "Design alternatives");
  await panel.send("Red");
  await messages();
  await agent.call("show_user", {
    alternatives: [{ html: `<h2 style="color: red">Strict</h2><style>h2 { order: 7 }</style>` }],
  });
  const style = await page.$eval("h2", (heading) => [getComputedStyle(heading).color, getComputedStyle(heading).order]);
  assert.deepEqual(style, ["rgb(255, 0, 0)", "7"]);
  assert.doesNotMatch((await agent.call("audit", { kind: "accessibility" })).text, /Not checked/);
  assert.equal((await panel.box(".card")).width, 360);
  assert.deepEqual(await page.evaluate(() => window.broken.filter((directive) => directive !== "img-src")), []);
});

for (const [version, alias] of [
  [19, {}],
  [18, { react: "react18", "react-dom": "react-dom18" }],
]) {
  test(`React ${version} hydrates the whole document with the panel in it`, async (t) => {
    const contents = `import { createElement as h, useEffect } from "react"; import { hydrateRoot } from "react-dom/client";
function Page() {
  useEffect(() => void window.finish("hydrated"));
  return h("html", null, h("head"), h("body", null, h("p", null, "Hello")));
}
window.hydrate = () => new Promise((resolve) => {
  window.finish = console.error = resolve;
  hydrateRoot(document, h(Page), { onRecoverableError: (error) => resolve(error.message) });
});`;
    const stdin = { contents, resolveDir: import.meta.dirname };
    const { outputFiles } = await build({
      stdin,
      alias,
      absWorkingDir: import.meta.dirname,
      bundle: true,
      write: false,
    });
    const scripts = `${PANEL_ON}${world.scriptTag()}<script src="/app.js"></script>`;
    const html = `<!doctype html><html><head>${scripts}</head><body><p>Hello</p></body></html>`;
    const { page, panel } = await openPanel(t, html, { "/app.js": outputFiles[0].text });
    assert.equal(await page.evaluate(() => window.hydrate()), "hydrated");
    await panel.open();
  });
}
