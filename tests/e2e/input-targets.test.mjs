// Targets that are animating, transparent or in transformed frames, and the caret and keys in plain fields.
import assert from "node:assert/strict";
import { inEachEngine } from "../harness/engines.mjs";

/** Notes whether each click's coordinates are those of the button's centre. */
const framedButton = `<!doctype html><body style="margin:0"><button id="go" style="position:absolute;left:220px;top:100px;width:40px;height:20px"
  onclick="const { x, y } = getBoundingClientRect(); top.clicks.push(Math.hypot(event.clientX - x - 20, event.clientY - y - 10) < 3)">Go</button>`;
const routes = {
  "/button": framedButton,
  "/nested": '<!doctype html><iframe src="/button" style="margin:9px;transform:rotate(-20deg) scale(.8)"></iframe>',
};
const TARGET = '<script>clicks = []</script><button id="go" onclick="clicks.push(state())">Go</button>';

inEachEngine(routes, async (t, { open, evaluate, act, failure }) => {
  const frame = (style, path = "/button") => `<iframe src="${path}" style="margin:90px;${style}"></iframe>`;
  for (const [name, body] of Object.entries({
    scaled: frame("transform:scale(.5)"),
    rotated: frame("rotate:130deg;scale:1.2 .7"),
    zoomed: frame("zoom:.5"),
    bordered: frame("border:30px solid;padding:20px;transform:scale(.5);transform-origin:0 0"),
    "inside a scaled element": `<div style="transform:scale(.6) skewX(10deg)">${frame("")}</div>`,
    nested: frame("width:400px;height:260px;transform:scale(.7)", "/nested"),
  })) {
    await t.test(`a button is clicked in a frame that is ${name}`, async () => {
      await open(`<script>clicks = []</script>${body}`);
      await act(["click", "#go"]);
      assert.deepEqual(await evaluate("clicks"), [true]);
    });
  }

  await t.test("a transparent button is clicked, and the reply says that it is transparent", async () => {
    await open(`<div style="opacity:0">${TARGET}</div><script>state = () => "clicked"</script>`);
    assert.match(await act(["click", "#go"]), /may not see it: ancestor div opacity:0/);
    assert.deepEqual(await evaluate("clicks"), ["clicked"]);
  });

  const veil = '<div id="veil" style="position:absolute;inset:0"></div>';
  const fade = "veil.animate({ opacity: 0 }, 1200).finished";
  for (const [name, [body, start]] of Object.entries({
    "a view transition": [
      "<style>::view-transition-group(root) { animation-duration: 1.2s }</style>",
      "document.startViewTransition(() => {}).finished",
    ],
    "a backdrop's fade": [veil, `${fade}.then(() => veil.remove())`],
    "a backdrop that a script fades": [
      veil,
      `new Promise((done) => { const end = performance.now() + 500; (function draw(time) {
        veil.style.opacity = (end - time) / 500; if (time < end) requestAnimationFrame(draw); else done(veil.remove()) })(0) })`,
    ],
    "a closing dialog that keeps it inert": [
      '<div id="veil" role="dialog">Bye</div>',
      `(go.inert = true, ${fade}.then(() => { go.inert = false }))`,
    ],
    "its own slide": ["", 'go.animate({ translate: ["200px", "0"] }, 600).finished'],
  })) {
    await t.test(`a click waits for ${name}`, async () => {
      await open(`${TARGET}${body}<script>ended = false; state = () => ended</script>`);
      await evaluate(`(${start}.then(() => { ended = true }), true)`);
      await act(["click", "#go"]);
      assert.deepEqual(await evaluate("clicks"), [true]);
    });
  }

  await t.test("a click finds what a view transition brings", async () => {
    await open(`${TARGET}<script>state = () => "new"</script>`);
    const update = "() => new Promise((done) => setTimeout(() => done(go.outerHTML = go.outerHTML), 400))";
    await evaluate(`(document.startViewTransition(${update}), true)`);
    await act(["click", "#go"]);
    assert.deepEqual(await evaluate("clicks"), ["new"]);
  });

  await t.test("neither a click nor a refusal waits for an animation that changes nothing for it", async () => {
    await open(
      `${TARGET}<div style="position:relative"><button id="under">Under</button>${veil}</div><p id="far">Far</p>`,
    );
    const start = "window.state = () => tint.playState; window.tint = go.animate({ color: 'red' }, 2800); true";
    await evaluate(start);
    await act(["click", "#go"]);
    await evaluate("window.slide = far.animate({ translate: '90px' }, 2800); true");
    assert.match(await failure(["click", "#under"]), /covered by div#veil/);
    assert.deepEqual(await evaluate("[...clicks, slide.playState]"), ["running", "running"]);
  });

  await t.test("a click sets the caret of a field, and without one text is added at the end", async () => {
    const style = "font:20px/30px monospace;padding:0;border:0;overflow:hidden";
    await open(`<input id="line" value="0123456789" style="${style};width:10ch" autofocus>
      <textarea id="lines" style="${style};width:20ch;height:90px">one\ntwo\nthree</textarea>`);
    await act(["type", "#line", "!"], ["press", undefined, "Backspace"]);
    await act(["click", "#lines"], ["type", undefined, "+"], ["click", "#line"], ["type", "#line", "-"]);
    // Older WebKit does not tell where in a field's text a point lies.
    const knowsOffset = await evaluate("'caretPositionFromPoint' in document");
    const expected = knowsOffset ? ["01234-56789", "one\ntwo+\nthree"] : ["0123456789-", "one\ntwo\nthree+"];
    assert.deepEqual(await evaluate("[line.value, lines.value]"), expected);
  });

  await t.test("keys move the caret, select and delete, and a character says that it inserts nothing", async () => {
    await open(
      '<input id="line" value="word"><p id="text" contenteditable style="display:inline-block">one middle two</p>',
    );
    const keys = (...names) => names.map((name) => ["press", undefined, name]);
    await act(["type", "#line", "s"], ...keys("Home", "Delete", "ArrowRight"), ["type", undefined, "-"]);
    assert.equal(await evaluate("line.value"), "o-rds");
    await act(...keys("Control+a", "Backspace"));
    assert.match(await act(...keys("x")), /inserts no text/);
    await act(["dblclick", "#text"], ["type", undefined, "and"]);
    assert.deepEqual(await evaluate("[line.value, text.textContent.replace(/\\s/g, ' ')]"), ["", "one and two"]);
  });

  await t.test("typing fails when the page takes the focus away", async () => {
    await open('<input id="line" oninput="other.focus()"><button id="other">Other</button>');
    assert.match(await failure(["type", "#line", "a b"]), /The focus left input#line for button#other/);
  });
});
