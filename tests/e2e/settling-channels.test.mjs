// In each engine, an action waits for what it started, by whatever channel, and a load until the app is interactive.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openBrowser, PLAIN_BROWSERS } from "../harness/browsers.mjs";
import { useWorld } from "../harness/index.mjs";
import { answerSockets, buttonPage, CHANNELS, delayed, READY, ROUTES } from "../harness/settling.mjs";

const HYDRATE = `go.onclick = () => { out.textContent = "Clicked" }; console.error("at start")`;
/** By name, the script of a server-rendered page whose button works only once it has run `HYDRATE`. */
const LATE_STARTS = {
  "an awaited import": `<script type="module">addEventListener("load", async () => (await import("/app.js")).start())</script>`,
  "an import that nothing waits on": `<script>import("/start.js");</script>`,
  "a timer": `<script>onload = () => setTimeout(() => { ${HYDRATE} }, 700)</script>`,
  "a framework that says when it has hydrated": `<astro-island ssr client="load"></astro-island><script>
    setTimeout(() => { ${HYDRATE}; document.querySelector("astro-island").removeAttribute("ssr") }, 2200)</script>`,
};

for (const engine of Object.keys(PLAIN_BROWSERS)) {
  test(`settling in ${engine}`, { skip: engine === "WebKit" && process.platform !== "linux" }, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent();
    const site = await world.site({
      ...ROUTES,
      "/": "Start",
      "/app.js": delayed(`export function start() { ${HYDRATE} }`),
      "/start.js": delayed(HYDRATE, undefined, 400),
    });
    answerSockets(site);
    await openBrowser(world, engine, site.url);
    await world.tabAt(site.url);
    let pages = 0;
    const load = async (body) => {
      site.routes[`/${++pages}`] = body;
      return (await agent.call("navigate", { url: `/${pages}`, timeout: 30_000 })).notes;
    };
    const click = async () => (await agent.call("click", { selector: "#go", timeout: 30_000 })).notes;

    for (const [name, [handler, more = ""]] of Object.entries(CHANNELS)) {
      await t.test(`a click is followed through ${name}`, async () => {
        await load(buttonPage(handler, more));
        if (more.includes(READY)) await agent.call("wait_for", { selector: "#ready" });
        const report = await click();
        assert.match(report, /^error "boom"[\s\S]*^~ p#out "Done"$/m);
        assert.doesNotMatch(report, /pending|not waited/);
      });
    }

    for (const [name, script] of Object.entries(LATE_STARTS)) {
      await t.test(`navigate waits for an app that starts with ${name}`, async () => {
        assert.match(await load(`<button id="go">Go</button><p id="out"></p>${script}`), /^error "at start"/);
        assert.equal(await click(), '~ p#out "Clicked"\nno errors logged');
      });
    }

    await t.test("a dialog of a page that is loading is answered", async () => {
      assert.match(await load('<script>alert("Welcome")</script>'), /^alert "Welcome" dismissed$/m);
    });

    await t.test("a promise that may never settle is named, and holds up no result", async () => {
      await load(buttonPage('out.textContent = "Sure?"; await new Promise(() => {})'));
      assert.match(await click(), /^~ p#out "Sure\?"\nstill pending: a promise .*\nno errors logged yet$/);
    });

    await t.test("promises that nobody waits for are not named, and rejections stay unhandled", async () => {
      await load(
        buttonPage(`const never = () => new Promise(() => {});
        never().catch(() => {}); await Promise.race([never(), pause(1)]);
        Promise.resolve(new Promise((_, reject) => setTimeout(reject, 30, "dropped"))); await pause(60);
        out.textContent = "Done"`),
      );
      assert.match(await click(), /^unhandled rejection "dropped".*\n~ p#out "Done"$/);
      const code = `[Object.getOwnPropertyDescriptor(Promise.prototype, "constructor").value === Promise, Promise.race.name]`;
      assert.deepEqual(await agent.json("evaluate", { code }), [true, "race"]);
    });

    await t.test("what the browser refuses to synthetic input is named", async () => {
      for (const [handler, expected] of [
        ['open("/report")', /^the browser blocked a pop-up window at \/report because .* synthetic/m],
        ["await go.requestFullscreen().catch(String)", /^the browser refused requestFullscreen\(\) .* synthetic/m],
        ['document.execCommand("copy")', /^the browser refused execCommand\("copy"\) .* synthetic/m],
        ['Object.assign(document.createElement("input"), { type: "file" }).click()', /opens no file picker .* upload/],
        ['Object.assign(document.createElement("input"), { type: "file" }).showPicker()', /refused showPicker\(\)/],
      ]) {
        await load(buttonPage(handler));
        const report = await click();
        assert.match(report, expected);
        assert.doesNotMatch(report, /nothing changed/);
      }
    });
  });
}
