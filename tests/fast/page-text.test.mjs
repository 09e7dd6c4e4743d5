import assert from "node:assert/strict";
import { test } from "node:test";
import { pageModule } from "../harness/page-module.mjs";

const { cap, clip, collapse, wasReused } = await pageModule("core/cap", "dom/text", "dom/rows");

test("capped text says how long it was, and keeps no part of a last word that may be a secret", () => {
  assert.equal(cap("short", 5), "short");
  assert.equal(cap("token sk_live_0123456789", 16), "token …[truncated from 24]");
  assert.equal(cap("x".repeat(60), 50), `${"x".repeat(50)}…[truncated from 60]`);
});

test("no cut goes through an emoji", () => {
  assert.equal(cap("ab😀cd", 3), "ab…[truncated from 6]");
  assert.equal(clip("ab😀cd", 4), "ab…");
  assert.equal(clip("ab😀cd", 6), "ab😀cd");
});

test("white space collapses", () => {
  assert.equal(collapse("\n a\t\u00a0b  "), "a b");
});

test("a row that was edited keeps its refs, and one that shows other data does not", () => {
  const before = { text: "Ada 3", firstText: "Ada", neighbours: ["", "Bob 1"], isMarked: true };
  assert.equal(wasReused(before, { ...before, text: "Ada 4" }), false);
  assert.equal(wasReused(before, { text: "Bob 1", firstText: "Bob", neighbours: ["", ""] }), true);
  assert.equal(wasReused(before, { text: "Ada 9", firstText: "Ada", neighbours: ["", "Eve 2"] }), true);
});

test("a plain box that shows another page of data loses its refs, and one that counts keeps them", () => {
  const before = { text: "Ada Delete", firstText: "Ada", neighbours: ["", "Bob Delete"], isMarked: false };
  assert.equal(wasReused(before, { text: "Eve Delete", firstText: "Eve", neighbours: ["", "Fay Delete"] }), true);
  assert.equal(wasReused(before, { ...before, text: "Ada 2 Delete", firstText: "Ada 2" }), false);
});
