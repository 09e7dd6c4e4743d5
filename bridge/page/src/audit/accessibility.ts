// The audit of what a screen reader cannot name.

import { nameOf } from "../dom/a11y";
import { isElement, isText } from "../dom/tree";
import { type Audit, attribute, isExposed, type Page, rule, tallied } from "./finding";

const INPUT_BUTTONS = "[type=button],[type=submit],[type=reset],[type=image]";

export function auditAccessibility({ select }: Page): Audit {
  // Asking each field for its labels would search the page once for each.
  const labelled = new Set<Element | null>(
    select<HTMLLabelElement>("label")
      .filter((label) => label.textContent?.trim() || label.querySelector("[alt],[aria-label]"))
      .map((label) => label.control),
  );
  const lacking = (css: string, has: (element: Element) => unknown): Element[] =>
    select(css).filter((element) => !has(element) && isExposed(element));
  // A placeholder gives a field a name, but is no label.
  const hasLabel = (element: Element): unknown =>
    labelled.has(element) ||
    attribute(element, "aria-label") ||
    attribute(element, "title") ||
    (attribute(element, "aria-labelledby") && nameOf(element));
  const hasName = (element: Element): unknown => showsText(element) || hasLabel(element) || nameOf(element);
  return tallied(
    [
      rule(
        "missing-alt",
        "error",
        'Add alt text, or alt="" if it is decoration',
        lacking("img:not([alt],[role=none],[role=presentation])", hasLabel),
      ),
      rule(
        "missing-label",
        "error",
        "Add a <label> or aria-label",
        lacking(`input:not([type=hidden],${INPUT_BUTTONS}),select,textarea`, hasLabel),
      ),
      rule(
        "missing-button-name",
        "error",
        "Add text or aria-label",
        lacking(`button,[role=button],input:is(${INPUT_BUTTONS})`, hasName),
      ),
      rule(
        "missing-href",
        "warning",
        "Add an href, or make it a <button>",
        lacking("a:not([href],[role],[name],[id]:empty,[aria-disabled=true],[aria-current],svg *)", () => false),
      ),
      rule("missing-link-text", "error", "Add text or aria-label", lacking("a[href]:not([role=button])", hasName)),
    ].flat(),
  );
}

/** Settles most elements at a small part of the cost of computing their name. */
function showsText(element: Element): boolean {
  return [...element.childNodes].some((node) =>
    isText(node) ? node.data.trim() : isElement(node) && isExposed(node) && showsText(node),
  );
}
