import assert from "node:assert/strict";
import { test } from "node:test";
import { pageModule } from "../harness/page-module.mjs";

const { serialize, preview, format } = await pageModule("values/serialize", "values/preview", "values/format-string");

// A page with no secret fields.
globalThis.Element = class {};
globalThis.NodeFilter = {};
Object.assign(document, { querySelectorAll: () => [], createTreeWalker: () => ({ nextNode: () => null }) });

const json = (value) => JSON.parse(JSON.stringify(value));
const serialized = (value) => json(serialize([value])[0]);
const range = (length) => Array.from({ length }, (_, index) => index);
const fieldsOf = (length) => Object.fromEntries(range(length).map((index) => [`k${index}`, index]));

class Cart {
  seats = 2;
}

test("what JSON lacks is spelled out", () => {
  const cycle = {};
  cycle.self = cycle;
  const shared = { a: 1 };
  for (const [value, expected] of [
    [
      [undefined, Number.NaN, 10n, Symbol("s")],
      ["undefined", "NaN", "10n", "Symbol(s)"],
    ],
    [function save() {}, "[Function save]"],
    [
      [new Date(0), new Date(Number.NaN), /a/g],
      ["1970-01-01T00:00:00.000Z", "Invalid Date", "/a/g"],
    ],
    [new Map([["a", new Set([1])]]), { Map: [["a", { Set: [1] }]] }],
    [new Cart(), { Cart: { seats: 2 } }],
    [new TypeError("no"), "TypeError: no"],
    [new Error("outer", { cause: new Error("inner") }), { error: "Error: outer", cause: "Error: inner" }],
    [cycle, { self: "[Circular]" }],
    [
      [shared, shared],
      [shared, shared],
    ],
    [JSON.parse('{"__proto__":1}'), JSON.parse('{"__proto__":1}')],
  ]) {
    assert.deepEqual(serialized(value), expected);
  }
});

test("no getter runs, and a revoked proxy is unreadable", () => {
  const value = {
    get total() {
      return assert.fail("the getter ran");
    },
  };
  assert.deepEqual(serialized(value), { total: "[Getter]" });
  assert.deepEqual(json(preview(value)), { total: "[Getter]" });
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  assert.deepEqual(serialized([proxy]), ["[Unreadable]"]);
});

test("depth, length and total size are bounded", () => {
  assert.deepEqual(serialized([[[[[[[1]]]]]]]), [[[[[["[Array]"]]]]]]);
  assert.deepEqual(serialized(range(150)), [...range(100), "…50 more"]);
  assert.deepEqual(serialized(fieldsOf(103)), { ...fieldsOf(100), "…": "3 more" });
  const large = range(100).map(() => range(100).map(() => "word ".repeat(1000)));
  assert.ok(JSON.stringify(serialize([large, large])).length < 14_000);
});

test("a preview is shorter, and names no class", () => {
  const props = { onSave() {}, icon: { $$typeof: 1 }, data: Promise.resolve(), cart: new Cart(), tags: new Set(["a"]) };
  assert.deepEqual(json(preview(props)), {
    onSave: "fn",
    icon: "<…>",
    data: "Promise",
    cart: { seats: 2 },
    tags: ["a"],
  });
  assert.deepEqual(json(preview([{ a: { b: { list: [1], object: {} } } }])[0]), {
    a: { b: { list: "[…]", object: "{…}" } },
  });
  assert.deepEqual(preview(range(12)), [...range(10), "12 in all"]);
  assert.deepEqual(json(preview(fieldsOf(11))), { ...fieldsOf(10), "…": "11 in all" });
  assert.deepEqual(preview(range(5).map(() => range(10))).at(-1), "[…]");
});

test("format strings are filled in as the console does", () => {
  for (const [args, expected] of [
    [["%s has %d of %f", "Ada", "3.7", "0.5kg"], ["Ada has 3 of 0.5"]],
    [
      ["%o and %O", { a: 1 }, [2], "left"],
      ['{"a":1} and [2]', "left"],
    ],
    [["%cBold%c 100%%", "color:red", ""], ["Bold 100%"]],
    [["%s and %s", "one"], ["one and %s"]],
    [["%d", "many"], ["NaN"]],
    [["100%%"], ["100%%"]],
    [
      [1, "%s"],
      [1, "%s"],
    ],
  ]) {
    assert.deepEqual(format(args), expected);
  }
});
