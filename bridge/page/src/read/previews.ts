// set_style, set_attribute and set_text.

import type { SetAttribute, SetStyle, SetText } from "@wire/reading";
import { isOwnNode } from "../core/address";
import type { CommandContext } from "../core/feature";
import { stringify } from "../core/native";
import { override, type Undo } from "../core/overrides";
import { describe } from "../dom/describe";
import { findOne } from "../dom/find";
import { hasSecretValue } from "../dom/secrets";
import { isText, styleOf } from "../dom/tree";
import { cssName } from "./styles";

const IMPORTANT = /\s*!important\s*$/i;

export function setStyle({ selector, properties }: SetStyle, { session }: CommandContext): object {
  const element = findOne(selector) as HTMLElement;
  const declarations = Object.entries(properties).map(([key, given]) => {
    const [name, value] = [cssName(key), String(given).replace(IMPORTANT, "")];
    if (!CSS.supports(name, value || "initial")) {
      throw new Error(
        `The browser rejects ${stringify(`${name}: ${value}`)}, so nothing was set. Check the name and unit.`,
      );
    }
    return { name, value, important: IMPORTANT.test(String(given)) };
  });
  for (const { name, value, important } of declarations) {
    override(session, element, () => declare(element, name, value, important));
  }
  return { tag: element.localName, applied: properties };
}

function declare(element: HTMLElement, name: string, value: string, important: boolean): Undo {
  const { style } = element;
  const before = { attribute: element.getAttribute("style"), cssText: style.cssText };
  const tried = (priority: string): string => {
    style.setProperty(name, value, priority);
    return styleOf(element).getPropertyValue(name);
  };
  // Unless asked for, it stays important only where a style sheet's own !important would hide the preview.
  if (tried("") === tried("important") && !important) style.setProperty(name, value);
  const after = { cssText: style.cssText, value: style.getPropertyValue(name) };
  return () => {
    if (style.cssText === after.cssText) {
      // A CSP may forbid setting the attribute, so that is done only to get the author's own spelling back.
      style.cssText = before.cssText;
      if (element.getAttribute("style") !== before.attribute) writeAttribute(element, "style", before.attribute);
      return true;
    }
    if (style.getPropertyValue(name) !== after.value) return false;
    // The app has changed other properties since: only this one's longhands go back.
    const [earlier, longhands] = [scratchStyle(before.cssText), scratchStyle(`${name}:initial`)];
    for (const part of longhands)
      style.setProperty(part, earlier.getPropertyValue(part), earlier.getPropertyPriority(part));
    return true;
  };
}

function scratchStyle(cssText: string): CSSStyleDeclaration {
  return Object.assign(document.createElement("div").style, { cssText });
}

export function setAttribute({ selector, name, value }: SetAttribute, { session }: CommandContext): object {
  const element = findOne(selector) as HTMLElement;
  const wasSecret = hasSecretValue(element);
  override(session, element, () => {
    const before = element.getAttribute(name);
    try {
      writeAttribute(element, name, value);
    } catch (error) {
      throw new Error(`The page refused the attribute ${stringify(name)} (${(error as Error).name}). Check its name.`);
    }
    return () => {
      const standing = element.getAttribute(name) === value;
      if (standing) writeAttribute(element, name, before);
      return standing;
    };
  });
  return { tag: element.localName, name, value, removed: value === null, secret: wasSecret && name === "value" };
}

function writeAttribute(element: Element, name: string, value: string | null): void {
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

export function setText({ selector, text }: SetText, { session }: CommandContext): object {
  const element = findOne(selector) as HTMLElement;
  if (element.localName === "input") throw new Error(`${describe(element)} holds a value and no text. Use fill.`);
  override(session, element, () => replaceText(element, text));
  return { tag: element.localName, text };
}

function replaceText(element: Element, text: string): Undo {
  const children = [...element.childNodes].filter((child) => !isOwnNode(child));
  // A lone text node is edited in place, since a framework may hold on to it.
  const lone = children.length === 1 ? children.find(isText) : undefined;
  const node = lone ?? element.ownerDocument.createTextNode("");
  const before = node.data;
  node.data = text;
  if (!lone) {
    for (const child of children) child.remove();
    element.prepend(node);
  }
  return () => {
    if (node.parentNode !== element || node.data !== text) return false;
    if (lone) node.data = before;
    else {
      for (const child of children) node.before(child);
      node.remove();
    }
    return true;
  };
}
