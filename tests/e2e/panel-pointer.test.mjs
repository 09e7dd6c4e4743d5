// What a real pointer picks, and how the panel fits a small window.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";
import { panelInEachEngine } from "../harness/panel-engines.mjs";

const world = await useWorld();
const agent = await world.agent();

const ICON = '<svg width="40" height="20" class="off"><rect width="40" height="20"/></svg>';
const UNHITTABLE = `<style>.off { pointer-events: none } button { padding: 8px }</style>
  <form><button id="disabled" class="off" disabled><span>Save</span></button></form>
  <p><a id="important" href="#" style="pointer-events: none !important">Next</a></p>
  <p><button id="with-icon">${ICON}</button></p>
  <div inert><p><button id="inert">Later</button></p></div>
  <p id="under" style="position: absolute; top: 240px; width: 300px; height: 60px">Text</p>
  <div id="toast" class="off" style="position: fixed; top: 260px; left: 20px; padding: 10px; background: #fc0">Saved</div>
  <div style="position: absolute; top: 340px">
    <button id="covered" class="off">Back</button><p id="cover" style="position: absolute; inset: 0; margin: 0; background: #ccc"></p>
  </div>
  <div class="off" style="position: fixed; inset: 0"></div>`;

/** The panel's controls that show and lie outside their card or bar, or outside the window. */
function overflowing(root) {
  const isIn = (inner, outer) =>
    inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
  const viewport = new DOMRect(0, 0, innerWidth, innerHeight);
  const shown = [...root.querySelectorAll("button,textarea,kbd")].filter((part) => part.checkVisibility());
  const outside = shown.filter((part) => {
    const holder = part.closest(".card,.bar,.pill").getBoundingClientRect();
    return !isIn(part.getBoundingClientRect(), holder) || !isIn(holder, viewport);
  });
  return outside.map((part) => part.ariaLabel ?? part.textContent);
}

panelInEachEngine(world, ({ openPanel }) => {
  test("Pick takes what the user sees, also where the pointer passes through it", async (t) => {
    const { page, panel } = await openPanel(t, UNHITTABLE);
    await panel.open();
    const wanted = ["#disabled", "#important", "#with-icon", "#inert", "#toast", "#under", "#cover"];
    for (const [index, selector] of wanted.entries()) {
      await panel.pick(selector);
      await panel.box(`.chip:nth-child(${index + 1})`);
    }
    await page.keyboard.press("Enter");
    const { text } = await agent.call("get_user_messages", { wait: 40_000 });
    assert.deepEqual(
      Array.from(text.matchAll(/selector "(.*?)"/g), ([, selector]) => selector),
      wanted,
    );
  });

  test("in a window of 320 px every control fits, wherever the indicator is", async (t) => {
    const { page, panel, tab } = await openPanel(t, "<h1>Narrow</h1>", { width: 320, height: 480 });
    assert.equal(await page.evaluate(() => innerWidth), 320);
    const alternatives = [{ label: "A very long label that cannot fit on one line", html: "<h1>Other</h1>" }];
    await agent.call("show_user", { text: "x".repeat(300), selector: "h1", alternatives, tab });
    assert.deepEqual(await panel.inside(overflowing), []);
    for (const tool of ["Pick an element", "Area screenshot", "Sketch on the page"]) {
      await panel.press(tool);
      await panel.box(".overlay");
      assert.deepEqual(await panel.inside(overflowing), [], tool);
      await page.keyboard.press("Escape");
    }
    await panel.drag(await panel.centre("Message the agent"), [150, 440]);
    assert.ok((await panel.box(".pill")).x < 150);
    assert.deepEqual(await panel.inside(overflowing), []);
  });
});
