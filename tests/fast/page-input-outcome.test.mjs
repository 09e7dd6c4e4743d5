import assert from "node:assert/strict";
import { test } from "node:test";
import { pageModule } from "../harness/page-module.mjs";

const { outcomeOfFill, outcomeOfTyping } = await pageModule("input/gestures/outcome");

test("a filled value is kept, rewritten or rejected", () => {
  for (const [before, expected, after, outcome] of [
    ["", "a  b", "a b", "kept"],
    ["", "4242424242424242", "4242 4242 4242 4242", "rewritten"],
    ["", "sw1a1aa", "SW1A 1AA", "rewritten"],
    ["", "1234.5", "1.234,50 €", "rewritten"],
    ["", "12.346", "12.35", "rewritten"],
    ["", "007", "7", "rewritten"],
    ["", "2030-01-05", "01/05/2030", "rewritten"],
    ["", "2030-01-05", "Jan 5, 2030", "rewritten"],
    ["", "+1 555 123 4567", "(555) 123-4567", "rewritten"],
    ["", "1. **First**", "First", "rewritten"],
    ["", "Crème brûlée", "creme-brulee", "rewritten"],
    ["$12.00", "12", "$12.00", "rewritten"],
    ["(555) 123-4567", "", "(___) ___-____", "rewritten"],
    ["fixed", "fix", "fixed", "rejected"],
    ["fixed", "", "fixed", "rejected"],
    ["100", "10", "100", "rejected"],
    ["", "500", "100", "rejected"],
    ["", "55512345679", "+1 (555) 123-4567", "rejected"],
    ["old", "new", "", "rejected"],
    ["old", "!!!", "", "rejected"],
  ]) {
    assert.equal(outcomeOfFill({ before, expected, after }), outcome, `${expected} to ${after}`);
  }
});

test("typed text may overwrite a mask's placeholder", () => {
  const edit = { before: "dd/mm/yyyy", expected: "31dd/mm/yyyy" };
  assert.equal(outcomeOfTyping({ ...edit, after: "31/mm/yyyy" }, "31"), "rewritten");
  assert.equal(outcomeOfTyping({ ...edit, after: "3d/mm/yyyy" }, "31"), "rejected");
  assert.equal(outcomeOfTyping({ ...edit, after: edit.before }, "31"), "rejected");
});
