// The panel and a real keyboard: the user's keys stay in it, and it needs no pointer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLANS, plansApp } from "../apps/plans/site.mjs";
import { eventually, useWorld } from "../harness/index.mjs";
import { panelInEachEngine } from "../harness/panel-engines.mjs";

const world = await useWorld();
const { cwd, routes } = await plansApp(world);
const agent = await world.agent({ cwd });
const messages = async () => (await agent.call("get_user_messages", { wait: 40_000 })).text;

const SHORTCUT = "Alt+Shift+K";
/** Collects the user's keys that reach the app. A chord's modifiers go down before anyone knows what it is for. */
const LISTENER = `<script>
  top.heard ??= [];
  for (const type of ["keydown", "keypress", "keyup"]) {
    document.addEventListener(type, ({ isTrusted, key }) => isTrusted && !/Shift|Alt/.test(key) && top.heard.push(type + key), true);
  }
</script>`;
const heard = (page) => page.evaluate(() => window.heard);

/** A route whose answer waits for `release`. */
function heldRoute() {
  const held = { requests: 0 };
  const released = new Promise((resolve) => (held.release = resolve));
  held.route = (_, response) => {
    held.requests++;
    released.then(() => response.end("ok"));
  };
  return held;
}

panelInEachEngine(world, ({ openPanel }) => {
  const save = `<button onclick="top.fetch('/save').then(() => (this.textContent = 'Saved'))">Save</button>`;
  for (const [place, body, selector] of [
    ["the page", save, "button"],
    ["a frame with no script", `<iframe src="/frame"></iframe>`, "iframe >>> button"],
  ]) {
    test(`the draft is whole, and the app hears none of it, while the agent clicks in ${place}`, async (t) => {
      const held = heldRoute();
      t.after(held.release);
      const routes = { "/save": held.route, "/frame": `<!doctype html>${LISTENER}${save}` };
      const { page, panel, tab } = await openPanel(t, LISTENER + body, { routes });
      await panel.open();
      await page.keyboard.type("one");
      const clicked = agent.call("click", { selector, tab, timeout: 40_000 });
      await eventually(() => held.requests > 0);
      await page.keyboard.type(" two thrx");
      await page.keyboard.press("Backspace");
      await page.keyboard.type("ee");
      held.release();
      await clicked;
      await page.keyboard.type(" four");
      assert.deepEqual([await panel.draft(), await heard(page), held.requests], ["one two three four", [], 1]);
    });
  }

  test("the user and the agent type at once, each in their own field", async (t) => {
    const slowField = `<input oninput="for (const end = Date.now() + 5; !window.isDone && Date.now() < end; );">`;
    const { page, panel, tab, until } = await openPanel(t, LISTENER + slowField);
    await panel.open();
    const value = "agent ".repeat(40);
    const typed = agent.call("act", { steps: [{ action: "type", selector: "input", value }], tab });
    await until(() => document.querySelector("input").value !== "");
    await page.keyboard.type("m e!");
    for (const key of ["ArrowLeft", "ArrowLeft", "Backspace"]) await page.keyboard.press(key);
    await page.evaluate(() => (window.isDone = true));
    await typed;
    const field = await page.evaluate(() => document.querySelector("input").value);
    assert.deepEqual([await panel.draft(), field, await heard(page)], ["me!", value, []]);
  });

  test("the keys stay in the panel when the app takes the focus, until the user clicks the app", async (t) => {
    const { page, panel, tab } = await openPanel(
      t,
      `${LISTENER}<input id="name"><button onclick="ask.showModal()">Ask</button><dialog id="ask"><button>Delete</button></dialog>`,
    );
    await panel.open();
    await page.keyboard.type("a");
    await page.evaluate(() => document.querySelector("#name").focus());
    await page.keyboard.type(" b");
    await agent.call("click", { selector: "text=Ask", tab });
    await page.keyboard.type(" c");
    await agent.call("press_key", { selector: "text=Delete", key: "Escape", tab });
    await page.keyboard.type(" d");
    assert.deepEqual([await panel.draft(), await heard(page)], ["a b c d", []]);

    await page.mouse.click(...(await panel.centreInApp("#name")));
    await page.keyboard.type("mine");
    assert.equal(await page.evaluate(() => document.querySelector("#name").value), "mine");
  });

  test("the user writes on through a reload, also before the panel is back", async (t) => {
    const { page, panel, site, until } = await openPanel(t, LISTENER);
    await panel.open();
    await page.keyboard.type("before ");
    // The page keeps the panel from loading until the test has typed.
    site.routes["/"] += "<input autofocus><script>window.TABWIRE_PANEL = false</script>";
    await page.reload();
    await page.keyboard.type("and");
    await page.evaluate(() => {
      window.TABWIRE_PANEL = true;
      document.dispatchEvent(new Event("DOMContentLoaded"));
    });
    await page.keyboard.type(" after");
    await until(() => window.panelRoot?.querySelector("textarea:focus") != null);
    assert.deepEqual([await panel.draft(), await heard(page)], ["before and after", []]);
  });

  for (const modal of [undefined, "radix", "native"]) {
    test(`by keys alone the user opens it, picks and sends${modal ? `, over a ${modal} modal` : ""}`, async (t) => {
      const { page, panel, chord, until } = await openPanel(t, LISTENER + PLANS, { routes });
      await until(() => document.querySelector("#team") !== null);
      await page.evaluate((id) => document.getElementById(id).focus(), modal ? `open-${modal}` : "starter");
      if (modal) {
        await page.keyboard.press("Enter");
        await until(() => document.activeElement.localName === "input");
        await page.evaluate(() => window.heard.splice(0));
      }
      const focused = () => page.evaluate(() => document.activeElement.outerHTML);
      const before = await focused();

      await chord(SHORTCUT);
      await panel.box("textarea:focus");
      for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
      await panel.shows(modal ? /^input/ : /^button#starter/, ".overlay .box");
      for (const key of modal ? ["Shift+Tab"] : ["ArrowUp", "ArrowRight", "ArrowDown", "Tab", "Tab", "Tab"])
        await chord(key);
      await page.keyboard.press("Enter");
      await panel.box(".chip code");
      await page.keyboard.type("This one");
      await page.keyboard.press("Enter");
      assert.match(await messages(), modal ? /says "This one"\nelement "h2/ : /says "This one"\nelement "button#team"/);

      await page.keyboard.press("Escape");
      assert.deepEqual([await focused(), await heard(page)], [before, []]);
    });
  }

  test("Escape cancels each tool, after any number of Tabs and wherever the focus is", async (t) => {
    const { page, panel, chord } = await openPanel(t, `${LISTENER}<input><button>Go</button>`);
    await panel.open();
    for (const tool of ["Pick an element", "Area screenshot", "Sketch on the page", "Design alternatives"]) {
      await panel.press(tool);
      await panel.box(".overlay");
      for (const key of ["Shift+Tab", ...Array(13).fill("Tab")]) await chord(key);
      await page.evaluate(() => document.querySelector("input").focus());
      await page.keyboard.press("Escape");
      assert.equal(await panel.inside((root) => root.querySelectorAll(".overlay,.chip,.design").length), 0, tool);
      await panel.box("textarea:focus");
    }
    assert.deepEqual(await heard(page), []);
  });

  test("the shortcut brings the panel back after ×, also in the next document, and closes it again", async (t) => {
    const { page, panel, chord, until } = await openPanel(t, "<p>Hello</p>");
    await panel.press("Hide Tabwire in this tab");
    await page.reload();
    await until(() => window.panelRoot !== undefined);
    await chord(SHORTCUT);
    await eventually(() => panel.inside((root) => root.activeElement?.localName === "textarea"), 20_000);
    await chord(SHORTCUT);
    assert.equal(await panel.inside((root) => root.querySelector(".card").hidden), true);
  });

  test("Enter takes the whole window as the area", async (t) => {
    const { page, panel } = await openPanel(t, "<p>Hello</p>");
    await panel.open();
    for (const key of ["Tab", "Tab", "Enter", "Enter"]) await page.keyboard.press(key);
    await panel.shows(/area/, ".chips");
    await page.keyboard.press("Enter");
    assert.match(await messages(), /image: area "900x600 at 0,0/);
  });
});
