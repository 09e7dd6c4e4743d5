// An action waits for the work that it started and no other, and its reply tells what came of it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

const answer = (status, body) => (_, response) =>
  response.writeHead(status, { "content-type": "application/json" }).end(body);
const routes = {
  "/ok": answer(200, '{"word":"Saved"}'),
  "/invalid": answer(422, '{\n  "error": "amount must be a number"\n}'),
  "/never": () => {},
  "/shortly": (request, response) => setTimeout(answer(200, "{}"), 30, request, response),
};

/** A route that keeps its first request waiting. `response` resolves when that has come. */
function heldRoute() {
  let route;
  const response = new Promise((resolve) => {
    route = (_, held) => resolve(held);
  });
  return { route, response };
}

/** A page whose button runs `handler`, which may await. */
function buttonPage(t, handler, body = "", more = {}) {
  const script = `<script>const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    document.querySelector("#go").onclick = async () => { ${handler} }</script>`;
  return world.page(`<button id="go">Go</button><p id="out"></p>${body}${script}`, {
    t,
    routes: { ...routes, ...more },
  });
}

const click = async (more) => (await agent.call("click", { selector: "#go", timeout: 30_000, ...more })).notes;
const SAVED = '~ p#out "Saved"\nno errors logged';

test("a click that does nothing says so", async (t) => {
  await buttonPage(t, "out.append('x'); out.textContent = ''; go.className = 'a'; go.className = ''");
  assert.equal(await click(), "nothing changed\nno errors logged");
});

test("requests and short timers are followed through their callbacks", async (t) => {
  await buttonPage(
    t,
    `await pause(20); await pause(20); await fetch("/shortly");
    await new Promise((done) => { const xhr = new XMLHttpRequest(); xhr.onload = done; xhr.open("GET", "/ok"); xhr.send() });
    const { word } = await (await fetch("/ok")).json();
    clearTimeout(setTimeout(() => {}, 400));
    setTimeout(() => { out.textContent = word }, 10)`,
  );
  assert.equal(await click(), SAVED);
});

test("work that starts in the microtasks after an input event is waited for", async (t) => {
  const save = "Promise.resolve().then(() => pause(10)).then(() => out.append('Saved'))";
  await buttonPage(t, "", `<input oninput="${save}">`);
  assert.equal((await agent.call("fill", { selector: "input", value: "x", timeout: 30_000 })).notes, SAVED);
});

test("a debounce that re-arms for the rest of its time is waited for", async (t) => {
  await buttonPage(
    t,
    `let rounds = 0; const expire = () => rounds++ ? out.append("Saved") : setTimeout(expire, 5); setTimeout(expire, 100)`,
  );
  assert.equal(await click(), SAVED);
});

test("polling, whether the page's own or begun by the click, holds nothing up", async (t) => {
  await buttonPage(
    t,
    `let asked; setInterval(() => { asked ??= fetch("/never") }, 10);
    (function tick() { setTimeout(tick, 20) })();
    (async () => { for (;;) await pause(10) })();
    setTimeout(() => out.append("Late"), 60000);
    for (let round = 0; round < 3; round++) await fetch("/shortly?own");
    out.append("Saved")`,
    `<script>setInterval(() => setTimeout(() => {}, 400), 5);
    (async () => { for (;;) { await new Promise((done) => setTimeout(done, 5)); await fetch("/ok") } })();
    (async () => { for (let n = 0; ; n++) await fetch("/long-poll?" + n) })()</script>`,
    { "/long-poll": routes["/shortly"] },
  );
  assert.equal(await click(), SAVED);
});

test("what is pending at the timeout is listed, and so is what is never waited for", async (t) => {
  await buttonPage(t, "fetch('/never')");
  for (const timeout of [0, 50]) {
    assert.equal(await click({ timeout }), "still pending: GET /never\nnothing changed yet\nno errors logged yet");
  }
  await buttonPage(t, "setTimeout(() => {}, 30000)");
  assert.equal(await click(), "not waited for: a timer of 30000 ms\nnothing changed yet\nno errors logged yet");
  await buttonPage(t, "setTimeout(() => {}, 300000)");
  assert.equal(await click(), "nothing changed\nno errors logged");
});

test("failed requests come with both bodies, and errors once each, in few tokens", async (t) => {
  await buttonPage(
    t,
    `await fetch("/invalid", { method: "POST", body: JSON.stringify({ amount: "12,50", password: "hunter-two" }) });
    await fetch("/ok", { method: "PUT" });
    for (let round = 0; round < 3; round++) console.error("could not save\\nno errors logged");
    document.querySelector("dialog").remove(); null.total`,
    '<dialog open aria-label="New invoice" style="top:300px">Amount</dialog><script>console.error("earlier")</script>',
  );
  await agent.call("get_page_info");
  const report = await click();
  assert.match(
    report,
    /^POST \/invalid 422.*\n(.*\n)? {2}sent \{"amount":"12,50","password":".+"\}\n {2}got {2}\{"error":"amount must be a number"\}$/m,
  );
  assert.match(report, /^error "could not save\\nno errors logged" \(3 times\)/m);
  assert.match(report, /^unhandled rejection "TypeError: Cannot read properties of null/m);
  assert.match(report, /^PUT \/ok 200\n- dialog "New invoice"$/m);
  assert.doesNotMatch(report, /^no errors logged|"earlier"|hunter-two"\}/m);
  assert.ok(getEncoding("o200k_base").encode(report).length <= 300, report);
});

test("changes are told in a few lines, however many there are", async (t) => {
  const reportOf = async (handler, body) => {
    await buttonPage(t, handler, body);
    return (await click()).replace("\nno errors logged", "").split("\n");
  };
  const rows = (count) => `Array.from({ length: ${count} }, (_, n) => "<li>Row " + n + "</li>")`;
  const list = `<ul id="list"></ul><script>list.innerHTML = ${rows(2000)}.join("")</script>`;
  assert.deepEqual(await reportOf(`list.innerHTML = ${rows(2001)}.join("")`, list), ['+ listitem "Row 2000"']);
  assert.deepEqual(await reportOf(`list.innerHTML = ${rows(2000)}.reverse().join("")`, list), [
    '~ list reordered, first is "Row 1999"',
  ]);
  assert.deepEqual(await reportOf("for (const row of list.children) row.firstChild.data += '!'", list), [
    '~ 2000 like listitem "Row 0!"',
  ]);
  assert.deepEqual(
    await reportOf(
      `go.ariaExpanded = true; out.className = "on"; tip.hidden = false; note.style.display = "none"; go.dataset.n = 1;
      field.value = ""; document.title = "Done"; pop.showPopover(); document.body.append(document.createElement("script"))`,
      '<p id="tip" hidden>Tip</p><p id="note">Note</p><input id="field" aria-label="Name" value="x"><p id="pop" popover>Pop</p>',
    ),
    [
      '~ title "Done"',
      '+ p#tip "Tip"',
      '+ p#pop "Pop"',
      '- p#note "Note"',
      '~ button "Go" aria-expanded=true',
      '~ textbox "Name" emptied',
      "~ p#out.on class +on",
    ],
  );
  const varied = await reportOf(
    "for (let n = 0; n < 3000; n++) out.appendChild(document.createElement('x-' + n)).append(n)",
  );
  assert.deepEqual([varied.length, varied.at(-1)], [9, "2992 more changes; snapshot shows the page"]);
});

test("dialogs that an action raises are answered, and the user's own are not", async (t) => {
  const page = await buttonPage(
    t,
    "await pause(0); out.textContent = [confirm('Delete?'), prompt('Name?', 'Ada'), alert('Bye')]",
  );
  const dialogs = [];
  page.on("dialog", (dialog) => dialog.dismiss(dialogs.push(dialog.message())));
  assert.match(
    await click(),
    /^confirm "Delete\?" dismissed.*\nprompt "Name\?" dismissed.*\nalert "Bye" dismissed\n~ p#out "false,,"/,
  );
  assert.match(await click({ dialog: "accept" }), /^confirm "Delete\?" accepted\n.*\n.*\n~ p#out "true,Ada,"/);
  assert.deepEqual(dialogs, []);

  const held = heldRoute();
  const other = await buttonPage(t, "fetch('/held')", `<button id="own" onclick="confirm('Mine?')">Own</button>`, {
    "/held": held.route,
  });
  const report = click();
  const response = await held.response;
  const shown = once(other, "dialog").then(([dialog]) => dialog.dismiss().then(() => dialog.message()));
  await other.click("#own");
  assert.equal(await shown, "Mine?");
  response.end();
  assert.doesNotMatch(await report, /Mine/);
});

test("a prompt to leave the page can be accepted", async (t) => {
  const guards = `<script>addEventListener("beforeunload", (event) => event.preventDefault()); onbeforeunload = () => "Unsaved"</script>`;
  const page = await buttonPage(t, "location.href = '/next'", guards, { "/next": "Next" });
  // Browsers prompt only once the user has touched the page.
  await page.mouse.click(300, 300);
  page.on("dialog", (dialog) => dialog.dismiss());
  assert.match(await click({ dialog: "accept" }), /^beforeunload accepted\nnavigated to \/next/);
});

test("errors before a redirect and on the pages after it are reported", async (t) => {
  await buttonPage(t, `console.error("leaving"); await fetch("/invalid"); location.href = "/hop"`, "", {
    "/hop": `<script>console.error("passing"); location.replace("/end")</script>`,
    "/end": `<script>document.title = "End"; fetch("/shortly").then(() => console.error("arrived"))</script>`,
  });
  const report = await click();
  assert.match(report, /^error "leaving"[\s\S]*^GET \/invalid 422[\s\S]*^error "passing"[\s\S]*^error "arrived"/m);
  assert.match(report, /^navigated to \/end "End"$/m);
  assert.doesNotMatch(report, /nothing changed|pending|times/);
});

test("a connection that drops during an action is not called a navigation", async (t) => {
  const noteSocket = `WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
    apply: (send, socket, args) => Reflect.apply(send, (window.socket = socket), args) })`;
  await buttonPage(t, "socket.close()", `<script>${noteSocket}</script>`);
  await agent.call("get_page_info");
  const report = await agent.error("click", { selector: "#go", timeout: 30_000 });
  assert.match(report, /lost its connection.*\nthe page reconnected without navigating$/);
});

test("a tab that closes during an action is not said to have navigated", async (t) => {
  const held = heldRoute();
  const page = await buttonPage(t, "fetch('/held')", "", { "/held": held.route });
  const report = click();
  await held.response;
  // The page answers commands in order, so the click's own answer has gone out by now.
  await agent.call("get_page_info");
  await page.close();
  assert.match(await report, /^the page went away \(closed, /m);
});

test("links, forms, routers and the history are followed", async (t) => {
  const body = `<a id="link" href="/start?again">Again</a><form action="/start"><input name="q" value="shoes"></form>
    <a id="routed" href="/routed" onclick="event.preventDefault(); history.pushState(0, '', href)">Routed</a>
    <a id="hash" href="#end">End</a><button id="back" onclick="history.back()">Back</button>
    <a id="file" href="/ok" download>Save</a><a id="blank" href="about:blank" target="_blank">New</a>`;
  await world.page(body, { t, routes: { ...routes, "/start": body } });
  const went = (place) => `navigated to ${place}\nno errors logged`;
  assert.equal(await click({ selector: "#link" }), went('/start?again "Test page"'));
  const submitted = await agent.call("press_key", { selector: "input", key: "Enter", timeout: 30_000 });
  assert.deepEqual(submitted.blocks, ['{"tag":"input","key":"Enter"}', went('/start?q=shoes "Test page"')]);
  assert.equal(await click({ selector: "#hash" }), went("/start?q=shoes#end"));
  assert.equal(await click({ selector: "#routed" }), went("/routed"));
  assert.equal(await click({ selector: "#back" }), went("/start?q=shoes#end"));
  assert.equal(
    await click({ selector: "#file" }),
    "started the download of a file from /ok\nnothing else changed\nno errors logged",
  );
  assert.match(await click({ selector: "#blank" }), /^asked for a new window/);
});

test("a command during a slow navigation, reload or unload goes to the new page, or names the navigation", async (t) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const next = `<!doctype html>${world.scriptTag()}<button id="next" onclick="this.append('!')">Next</button>
    <script>addEventListener("pagehide", () => { for (const end = Date.now() + 500; Date.now() < end; ); })</script>`;
  const slow = (_, response) => held.then(() => response.writeHead(200, { "content-type": "text/html" }).end(next));
  await buttonPage(t, "location.href = '/slow'", "", { "/slow": slow });
  assert.match(await click({ timeout: 50 }), /^still pending: a navigation to \/slow /);
  const waiting = click({ selector: "#next" });
  release();
  assert.match(await waiting, /^~ button "Next!"/);

  await agent.attempt("navigate", { url: "reload", timeout: 0 });
  assert.match(await click({ selector: "#next" }), /^~ button "Next!"/);
});

test("a click that waits while the page is stuck is refused, and never runs", async (t) => {
  const held = heldRoute();
  const page = await buttonPage(t, "out.append('Clicked')", "", { "/block": held.route });
  // A synchronous request stops the page as a loop does, for just as long as the test needs.
  const loop = page.evaluate(() => {
    const request = new XMLHttpRequest();
    request.open("GET", "/block", false);
    request.send();
  });
  const response = await held.response;
  assert.match(await agent.error("click", { selector: "#go" }), /The page is unresponsive/);
  response.end();
  await loop;
  await agent.call("get_page_info");
  assert.equal(await page.textContent("#out"), "");
});

test("the functions that are watched behave as the browser's own", async (t) => {
  const probe = async () => {
    const natives = [setTimeout, setInterval, clearTimeout, confirm, requestAnimationFrame, document.body.focus];
    const called = await new Promise((done) =>
      setTimeout(
        function (...args) {
          done([this === window, args, new Error().stack.split("\n").length]);
        },
        0,
        1,
        2,
      ),
    );
    await new Promise((done) => setTimeout(Object.assign(window, { done }) && "done()"));
    const thrown = [
      () => setTimeout.call({}, () => {}),
      () => setTimeout(),
      () => document.body.setPointerCapture(99),
    ].map((call) => {
      try {
        return call();
      } catch (error) {
        return String(error);
      }
    });
    return [natives.map((native) => [native.name, native.length, /native code/.test(native)]), called, thrown];
  };
  const site = await world.site({ "/": "<!doctype html>" });
  const bare = await world.visit(site.url);
  t.after(() => bare.close());
  assert.deepEqual(await (await buttonPage(t, "")).evaluate(probe), await bare.evaluate(probe));
});
