// Roles, names and states, as assistive technology would have them.

import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { memoForNow } from "./memo";
import { isSecretField } from "./secrets";
import { collapse } from "./text";
import { type Root, styleOf } from "./tree";

export type States = Record<string, boolean | number | string>;

const ARIA_STATES =
  /^aria-(checked|selected|expanded|pressed|current|invalid|required|readonly|busy|modal|hidden|sort|level)$/;

/** "generic" for an element with no role. */
export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role === "columnheader" && element.getAttribute("scope") === "row") return "rowheader";
  if (role && !element.hasAttribute("role") && lacksImplicitRole(element)) return "generic";
  if (role) return role;
  // ARIA gives these no role, but users type in them.
  if (element.localName === "input" && (element as HTMLInputElement).type !== "hidden") {
    return /^(file|color)$/.test((element as HTMLInputElement).type) ? "button" : "textbox";
  }
  return isEditor(element) ? "textbox" : "generic";
}

/** The library ignores these conditions: https://www.w3.org/TR/html-aam-1.0/#html-element-role-mappings */
function lacksImplicitRole(element: Element): boolean {
  const tag = element.localName;
  if (!/^(section|header|footer|aside)$/.test(tag)) return false;
  const isNamed = ["aria-label", "aria-labelledby", "title"].some((name) => element.getAttribute(name)?.trim());
  if (tag === "section") return !isNamed;
  const isScoped = element.parentElement?.closest(`article,aside,nav,section${tag === "aside" ? "" : ",main"}`);
  return Boolean(isScoped) && !(tag === "aside" && isNamed);
}

export function isEditor(element: Element): boolean {
  return element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable;
}

/** The control that a label stands for, else the element itself. */
export function controlOf(element: Element): Element {
  return (element.localName === "label" && (element as HTMLLabelElement).control) || element;
}

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

export function nameOf(element: Element): string {
  const shadowed: Element[] = [];
  const secrets: string[] = [];
  // The library asks for a node's style before it reads anything else. That is the moment to replace `labels`,
  // which costs the browser a walk of the whole document, and to note a secret that must not become part of a name.
  const prepare = (node: Element): Element => {
    if ("labels" in node && !Object.hasOwn(node, "labels")) {
      Reflect.defineProperty(node, "labels", { value: labelsOf(node), configurable: true });
      shadowed.push(node);
    }
    const embedded = node !== element && isSecretField(node) && getRole(node);
    if (embedded) secrets.push(collapse((node as HTMLInputElement).value));
    return node;
  };
  // A hidden element is named by all that it holds, and the library then asks for no style first.
  const hidden = element.matches("[aria-hidden=true]") || !element.checkVisibility({ visibilityProperty: true });
  if (hidden) element.querySelectorAll("input,textarea").forEach(prepare);
  try {
    const name = computeAccessibleName(prepare(element), {
      hidden,
      computedStyleSupportsPseudoElements: true,
      getComputedStyle: (node, pseudo) => styleOf(pseudo ? node : prepare(node), pseudo ?? undefined),
    });
    const harmless = secrets.reduce((text, secret) => text.replace(secret, ""), name);
    return collapse(harmless || (element.getAttribute("placeholder") ?? ""));
  } finally {
    for (const node of shadowed) Reflect.deleteProperty(node, "labels");
  }
}

const labelsIn = memoForNow((root: Root) => {
  const byControl = new Map<Element | null, Element[]>();
  for (const label of root.querySelectorAll("label")) {
    if (label.control) byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
  }
  return byControl;
});

function labelsOf(control: Element): Element[] {
  return labelsIn(control.getRootNode() as Root).get(control) ?? [];
}

/** ARIA states, and the native ones that they stand for. */
export function statesOf(element: Element): States {
  const states: States = {};
  const tag = element.localName;
  const field = element as HTMLInputElement;
  if (/^h[1-6]$/.test(tag)) states.level = Number(tag[1]);
  for (const name of element.getAttributeNames()) {
    const value = ARIA_STATES.test(name) && element.getAttribute(name);
    if (value) states[name.slice("aria-".length)] = value === "true" || (value !== "false" && (Number(value) || value));
  }
  if (tag === "input" && /^(checkbox|radio)$/.test(field.type)) {
    states.checked = field.indeterminate ? "mixed" : field.checked;
  }
  if (tag === "option") states.selected = (element as HTMLOptionElement).selected;
  if (tag === "summary") states.expanded = element.parentElement?.hasAttribute("open") ?? false;
  if (tag === "dialog" && element.matches(":modal")) states.modal = true;
  if (field.required === true) states.required = true;
  if (field.readOnly === true) states.readonly = true;
  if (isDisabled(element)) states.disabled = true;
  if (element !== document.body && (element.getRootNode() as Root).activeElement === element) states.focused = true;
  return states;
}
