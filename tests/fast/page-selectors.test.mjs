import assert from "node:assert/strict";
import { test } from "node:test";
import { pageModule } from "../harness/page-module.mjs";

const { parseSelector } = await pageModule("dom/selector");

const css = (text) => ({ kind: "css", css: text });

test("a selector is parsed into its steps", () => {
  for (const [selector, ...steps] of [
    ["main > a.next", css("main > a.next")],
    [" @e12 ", { kind: "ref", number: 12 }],
    ["role=button", { kind: "role", role: "button" }],
    ['role=button[name="Save  all"]', { kind: "role", role: "button", name: "Save all" }],
    ["role=link [ name = Docs ]", { kind: "role", role: "link", name: "Docs" }],
    ['role=button[name=""]', { kind: "role", role: "button", name: "" }],
    ["text=Save", { kind: "text", text: "Save", exact: false }],
    [String.raw`text="Say \"hi\""`, { kind: "text", text: 'Say "hi"', exact: true }],
    ["my-card >>> iframe>>>#ok", css("my-card"), css("iframe"), css("#ok")],
    ['[title="a >>> b"] >>> i', css('[title="a >>> b"]'), css("i")],
    ["text=Don't go >>> b", { kind: "text", text: "Don't go", exact: false }, css("b")],
    ['text=27" screen >>> b', { kind: "text", text: '27" screen', exact: false }, css("b")],
  ]) {
    assert.deepEqual(parseSelector(selector), steps, selector);
  }
});

test("a malformed step is named in the error", () => {
  for (const step of ["@12", "@e", "@e1x", "role=", "role=button[label=x]", "text=", 'text=" "']) {
    const message = `${JSON.stringify(step)} is not a valid selector.`;
    assert.throws(
      () => parseSelector(`main >>> ${step}`),
      (error) => error.message.startsWith(message),
    );
  }
  assert.throws(() => parseSelector("a".repeat(4001)), /over 4000 characters/);
});
