// Short names for elements: one for reading, and one for finding the element again.

import { clip } from "./text";
import { hostOf, type Root } from "./tree";

const CLASSES_SHOWN = 3;
const NAME_LENGTH = 40;

/** Reads the attribute, since a form's `id` property is its field named "id". */
export function idOf(element: Element): string {
  return element.getAttribute("id") ?? "";
}

/** Like "div#modal.open". */
export function describe(element: Element): string {
  return shortName(element, CLASSES_SHOWN);
}

export function shortName(element: Element, classesShown: number): string {
  const id = idOf(element);
  const classes = [...element.classList].slice(0, classesShown).map((name) => `.${clip(name, NAME_LENGTH)}`);
  return `${element.localName}${id && `#${clip(id, NAME_LENGTH)}`}${classes.join("")}`;
}

/** A selector that finds this element again, also after a reload of the same page. */
export function selectorOf(element: Element): string {
  const root = element.getRootNode() as Root;
  const steps: string[] = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    const anchor = anchorOf(at, root);
    steps.unshift(anchor ?? stepTo(at));
    if (anchor) break;
    // The top of a shadow tree has no selector of its own.
    if (!at.parentElement && root.nodeType === 11) steps[0] += ":not(* *)";
  }
  const host = hostOf(root);
  return `${host ? `${selectorOf(host)} >>> ` : ""}${steps.join(" > ")}`;
}

function anchorOf(element: Element, root: Root): string | undefined {
  const tag = CSS.escape(element.localName);
  const id = idOf(element);
  const attributes = ["data-testid", "name"].filter((name) => element.hasAttribute(name));
  return [
    ...(id ? [`#${CSS.escape(id)}`] : []),
    ...attributes.map((name) => `${tag}[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`),
    tag,
  ].find((selector) => root.querySelector(selector) === element && root.querySelectorAll(selector).length === 1);
}

function stepTo(element: Element): string {
  const tag = CSS.escape(element.localName);
  let position = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling) {
    if (at.localName === element.localName) position++;
  }
  return position === 1 && element.matches(":only-of-type") ? tag : `${tag}:nth-of-type(${position})`;
}
