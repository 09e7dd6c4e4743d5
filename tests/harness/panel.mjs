// Uses the in-page panel as a person does, with the real mouse and keyboard. Its shadow root is closed, so the
// browser's debugging protocol finds where its parts are, or else a script in the page keeps the root.
import { eventually } from "./waiting.mjs";

/** Put this in a page: the panel is otherwise off under a driver. */
export const PANEL_ON = "<script>window.TABWIRE_PANEL = true</script>";

/** Put this in a page that `drivenPanelOf` is for. */
export const PANEL_ROOT_KEPT = `<script>{
  window.TABWIRE_PANEL = true;
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    if (this.localName === "tabwire-ui") window.panelRoot = root;
    return root;
  };
}</script>`;

/** `page` is one of `DRIVERS`, in any engine. */
export function drivenPanelOf(page) {
  const inside = (work, argument = null) =>
    page.evaluate(new Function("argument", `return (${work})(window.panelRoot, argument)`), argument);
  return controlsOf(page, inside);
}

/** `page` is a Playwright page that holds `PANEL_ON`. */
export async function panelOf(page) {
  const debug = await page.context().newCDPSession(page);

  /** Runs `work(root, argument)` in the page, on the panel's shadow root. */
  async function inside(work, argument) {
    const { result } = await debug.send("Runtime.evaluate", { expression: "document.querySelector('tabwire-ui')" });
    const { node } = await debug.send("DOM.describeNode", { objectId: result.objectId, pierce: true });
    const { object } = await debug.send("DOM.resolveNode", { backendNodeId: node.shadowRoots[0].backendNodeId });
    const call = await debug.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: `function (argument) { return (${work})(this, argument); }`,
      arguments: [{ value: argument }],
      returnByValue: true,
    });
    if (call.exceptionDetails) throw new Error(call.exceptionDetails.exception.description);
    return call.result.value;
  }

  return controlsOf(page, inside);
}

/** Parts are named by their accessible label. */
async function controlsOf(page, inside) {
  const shownBox = (root, css) => {
    const part = root.querySelector(css);
    if (!part?.checkVisibility()) throw new Error(`The panel shows no ${css}`);
    return part.getBoundingClientRect().toJSON();
  };
  const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

  const panel = {
    inside,
    /** The rectangle of a part, by CSS, once it shows. */
    box: (css) => eventually(() => inside(shownBox, css)),
    centre: async (label) => centreOf(await panel.box(`[aria-label="${label}"]`)),
    centreInApp: async (selector) =>
      centreOf(await page.evaluate((css) => document.querySelector(css).getBoundingClientRect().toJSON(), selector)),
    draft: () => inside((root) => root.querySelector("textarea").value),
    press: async (label) => page.mouse.click(...(await panel.centre(label))),
    /** Resolves to the visible text of a part once it matches. */
    shows: (pattern, css = "[popover]") =>
      eventually(async () => {
        // biome-ignore lint/performance/useDomNodeTextContent: only what the user sees counts
        const text = await inside((root, css) => root.querySelector(css).innerText, css);
        if (!pattern.test(text)) throw new Error(`No ${pattern} in the panel: ${text}`);
        return text;
      }),
    async open() {
      await panel.press("Message the agent");
      await panel.box("textarea:focus");
    },
    async drag([fromX, fromY], [toX, toY]) {
      await page.mouse.move(fromX, fromY);
      await page.mouse.down();
      await page.mouse.move(toX, toY, { steps: 4 });
      await page.mouse.up();
    },
    /** Points at the app's element with a tool: "Pick an element" or "Design alternatives". */
    async pick(selector, tool = "Pick an element") {
      await panel.press(tool);
      await page.mouse.click(...(await panel.centreInApp(selector)));
      await panel.box(tool === "Pick an element" ? ".chip code" : ".design");
    },
    /** Attaches a sketch of one pen stroke. */
    async sketch(from = [40, 120], to = [200, 220]) {
      await panel.press("Sketch on the page");
      await panel.drag(from, to);
      await panel.press("Attach");
      await panel.shows(/sketch/, ".chips");
    },
    /** Types and presses Enter. */
    async write(text) {
      await panel.press("Message");
      await page.keyboard.type(text);
      await page.keyboard.press("Enter");
    },
    /** Writes a message, and resolves once the hub has it. */
    async send(text) {
      const confirmed = () => inside((root) => root.querySelectorAll(".note:not(.reply,.sending)").length);
      const before = await confirmed();
      await panel.write(text);
      await eventually(async () => (await confirmed()) > before);
    },
  };
  await panel.box(".pill");
  return panel;
}
