// Seeded random inputs for the page script's own parsers, in a real browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { format } from "node:util";
import { isLongRun, randomBelow } from "../harness/faults.mjs";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

const pick = (choices) => choices[randomBelow(choices.length)];
const some = (make, most) => Array.from({ length: 1 + randomBelow(most) }, make);
const cases = (make) => Array.from({ length: isLongRun ? 600 : 60 }, make);
const textOf = (tokens, most) =>
  some(() => pick([...tokens.split("|"), "é", "😀", "İ", "\\", '"', "'"]), most).join("");
const ids = async (selector) => (await agent.json("query_dom", { selector })).map(({ id }) => id);

test("any selector gets matches or one of the clear errors", async (t) => {
  await world.page("<p><button>a</button></p>", { t });
  const tokens = "role=|text=|@e|1|button|a|[|[name=|]|=|(|)| |\n|>>>|>|*|:is(|,|\ud83d|\0";
  const floods = tokens.split("|").map((token) => `role=button[name=${token.repeat(3900 / token.length)}x`);
  for (const selector of [...cases(() => textOf(tokens, 6)), ...floods]) {
    const { isError, text } = await agent.attempt("query_dom", { selector });
    if (isError) assert.match(text, /is not a valid selector|is stale/, JSON.stringify(selector));
  }
});

test("any text in quotes is found as it is, at either end of a chain", async (t) => {
  const page = await world.page('<p id="p"><button id="b"><i id="i"></i></button></p>', { t });
  for (const text of ['5" >>> 6', ...cases(() => `x${textOf(">>>| >>> |a|[|]|(|=|$&|.*|role=", 5)}x`)]) {
    const shown = text.replace(/ +/g, " ");
    await page.evaluate((text) => b.replaceChildren(i, text), shown);
    const quote = pick(['"', "'"]);
    const quoted = quote + shown.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`) + quote;
    assert.deepEqual(await ids(`#p >>> text=${quoted}`), ["b"], quoted);
    assert.deepEqual(await ids(`#p >>> role=button[name=${quoted}] >>> i`), ["i"], quoted);
  }
  await page.evaluate(() => b.replaceChildren(`Ada's 5" disk`));
  assert.deepEqual(await ids(`#p >>> text=Ada's 5" disk`), ["b"]);
});

test("any key is pressed with a code, or refused by name", async (t) => {
  const page = await world.page("<p>x</p><script>onkeydown = (event) => { window.last = event }</script>", { t });
  const names = "+|+|Shift+|ctrl+|Meta+|a|7|F|F1|F13|esc| |space|constructor|__proto__|ß";
  for (const key of cases(() => textOf(names, 3))) {
    const { isError, text } = await agent.attempt("press_key", { selector: "body", key });
    if (isError) assert.match(text, /is not a key\. Use one character/, key);
    else assert.ok(await page.evaluate(() => /^.$/u.test(last.key) || (last.keyCode > 0 && last.code !== "")), key);
  }
});

test("format strings are filled in as Node fills them", async (t) => {
  const page = await world.page("<p>x</p>", { t });
  const calls = cases(() => [
    textOf("%s|%i|%f|%c|%%|% |%z|s|$&", 6),
    ...some(() => pick(["%s", "$1", "7.5px", "é"]), 4),
  ]);
  await page.evaluate((calls) => calls.forEach((args) => void console.log(...args)), calls);
  await page.evaluate(() => console.log("done"));
  await eventually(async () => assert.equal((await agent.json("get_console_logs", { match: "done" })).length, 1));
  const logged = await agent.json("get_console_logs", { limit: 61 });
  assert.deepEqual(
    logged.slice(0, -1).map(({ args }) => args.join(" ")),
    calls.slice(-60).map((args) => format(...args)),
  );
});

test("a :hover rule applies, is reported and is put back, whatever its strings and escapes hold", async (t) => {
  const page = await world.page('<style id="s"></style><p id="p">a<b id="b">b</b></p><button>Away</button>', { t });
  const tokens = ":hover|::after|&|$&|$'|a|,|]|(|data-tabwire-hover";
  for (const text of cases(() => textOf(tokens, 4)).slice(0, isLongRun ? 150 : 15)) {
    const shape = pick(["§:hover b { ¶ }", "§ { &:hover b { ¶ } }", "§:hover { b { ¶ } }"]);
    const rules = () => page.evaluate(() => [...s.sheet.cssRules].map((rule) => rule.cssText));
    await page.evaluate(
      ([text, shape]) => {
        p.title = p.className = text;
        const selector = `.${CSS.escape(text)}[title="${CSS.escape(text)}"]`;
        s.textContent = `b { display: none } ${shape.replace("¶", "display: inline").replace("§", () => selector)}`;
      },
      [text, shape],
    );
    const before = await rules();
    assert.match((await agent.call("hover", { selector: "#p" })).notes, /^\+ .*"b"/m, before[1]);
    await agent.call("click", { selector: "button" });
    assert.deepEqual(await rules(), before);
  }
});
