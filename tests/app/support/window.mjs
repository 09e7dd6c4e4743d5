// Drives the app's real window through WebKitWebDriver.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { eventually, freePorts } from "../../harness/index.mjs";
import { inTime } from "../../harness/waiting.mjs";

export const KEYS = { tab: "\uE004", enter: "\uE007", control: "\uE009", escape: "\uE00C", space: " " };

/** Runs in the window: the enabled control that a screen reader would call `name`. */
function findControl(name) {
  const nameOf = (control) =>
    control.ariaLabel ?? (control.labels?.[0] ?? control.querySelector(".grow") ?? control).textContent;
  const controls = [...document.querySelectorAll("button, input, select, summary")];
  return controls.find((control) => nameOf(control) === name && !control.disabled) ?? null;
}

export async function driveWindow(world, binary, args, { env, dark = false }) {
  const port = await freePorts();
  const driver = world.spawn("WebKitWebDriver", [`--port=${port}`], {
    stdio: "ignore",
    env: { TAURI_WEBVIEW_AUTOMATION: "true", GTK_THEME: dark ? "Adwaita:dark" : "Adwaita", ...env },
  });
  // Ending the driver kills the app outright, so its hub gets to end its processes first.
  world.defer(() => world.cli(["stop"]));
  async function send(method, path, body) {
    const response = await inTime(
      fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) }),
      path,
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await eventually(() => send("GET", "/status"));
  const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
  const { sessionId } = await send("POST", "/session", { capabilities });
  const post = (path, body = {}) => send("POST", `/session/${sessionId}${path}`, body);

  const evaluate = (code, ...args) => post("/execute/sync", { script: `return (${code})(...arguments)`, args });
  const text = (selector = "body") =>
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts
    evaluate((selector) => document.querySelector(selector)?.innerText ?? "", selector);
  const idOf = (element) => Object.values(element)[0];
  const control = (name) =>
    eventually(async () => {
      const found = await evaluate(findControl, name);
      if (!found) throw new Error(`No control "${name}" in: ${await text()}`);
      return found;
    });

  const window = {
    evaluate,
    text,
    control,
    /** Ends the app. */
    stop: driver.stop,
    click: async (name) => post(`/element/${idOf(await control(name))}/click`),
    async doubleClick(name) {
      const press = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      // The pause is the user's own, and lets the window redraw between the two clicks.
      const actions = [
        { type: "pointerMove", origin: await control(name), x: 0, y: 0 },
        ...press,
        { type: "pause", duration: 150 },
        ...press,
      ];
      await post("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    async choose(name, option) {
      const find = (select, option) => [...select.options].find(({ text }) => text === option);
      await post(`/element/${idOf(await evaluate(find, await control(name), option))}/click`);
    },
    /** Presses the keys together. */
    press(...keys) {
      const strokes = (type, keys) => keys.map((value) => ({ type, value }));
      const actions = [...strokes("keyDown", keys), ...strokes("keyUp", keys.toReversed())];
      return post("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    async replaceText(name, text) {
      await window.click(name);
      await window.press(KEYS.control, "a");
      await post(`/element/${idOf(await control(name))}/value`, { text });
    },
    /** Waits until the text of the window, or of a part of it, includes `wanted`. */
    shows: (wanted, selector) =>
      eventually(async () => {
        const shown = await text(selector);
        if (!shown.includes(wanted)) throw new Error(`No "${wanted}" in: ${shown}`);
      }),
    lacks: (unwanted, selector) => eventually(async () => !(await text(selector)).includes(unwanted)),
    /** What axe finds wrong with the window as it is now. */
    async violations() {
      const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
      if (!(await evaluate(() => "axe" in globalThis))) await post("/execute/sync", { script: axe, args: [] });
      const { violations } = await evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    },
  };
  await eventually(async () => (await text("h1")) !== "");
  return window;
}
