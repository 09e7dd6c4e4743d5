// Roles, names and states, as assistive technology would have them.

import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { collapse } from "./text";
import { styleOf } from "./tree";

/** "generic" for an element with no role. */
export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role) return role;
  // ARIA gives these no role, but users type in them.
  if (element.localName === "input" && (element as HTMLInputElement).type !== "hidden") {
    return /^(file|color)$/.test((element as HTMLInputElement).type) ? "button" : "textbox";
  }
  return isEditor(element) ? "textbox" : "generic";
}

export function isEditor(element: Element): boolean {
  return element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable;
}

export function nameOf(element: Element): string {
  const name = computeAccessibleName(element, {
    computedStyleSupportsPseudoElements: true,
    getComputedStyle: (of, pseudo) => styleOf(of, pseudo ?? undefined),
  });
  return collapse(name || (element.getAttribute("placeholder") ?? ""));
}

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}
