// Lays out the copy where it can be measured. The copy itself cannot be put in the page: its custom elements would
// connect, its handlers run and its frames load. So each of its elements gets a stand-in that only takes up room.

import { DRAWING_HELPER } from "../core/address";
import { isElement, isText } from "../dom/tree";
import { SVG_NAMESPACE } from "./copy";

const LAYOUT_ATTRIBUTES =
  /^(class|type|value|open|hidden|disabled|dir|lang|(col|row)?span|size|rows|cols|multiple|width|height|viewBox|data-s.*)$/;
/** An empty <svg> is laid out as these are, and loads nothing. */
const REPLACED = /^(img|svg|iframe|frame|object|embed|video|audio)$/;
const INERT_STYLE = `*{animation:none!important;transition:none!important;background-image:none!important;
  mask-image:none!important;border-image-source:none!important;list-style-image:none!important}`;

export interface TrialLayout {
  /** By the element of the copy, in the order of the document. */
  standIns: Map<HTMLElement, HTMLElement>;
  remove(): void;
}

/** The layout is made in `owner`, whose fonts it needs. */
export function layOut(root: HTMLElement, css: string, owner: Document): TrialLayout {
  const host = owner.createElement("div");
  host.setAttribute(DRAWING_HELPER, "");
  host.style.cssText = `all:initial!important;position:fixed!important;top:0!important;left:0!important;
    width:100%!important;contain:strict!important`;
  const shadow = host.attachShadow({ mode: "closed" });
  // Unlike a <style>, this passes any Content-Security-Policy.
  const sheet = new (owner.defaultView ?? window).CSSStyleSheet();
  sheet.replaceSync(css + INERT_STYLE);
  shadow.adoptedStyleSheets = [sheet];
  const standIns = new Map<HTMLElement, HTMLElement>();
  shadow.append(standInFor(root, standIns));
  owner.documentElement.append(host);
  return { standIns, remove: () => host.remove() };
}

function standInFor(copy: HTMLElement, standIns: Map<HTMLElement, HTMLElement>): HTMLElement {
  const isReplaced = REPLACED.test(copy.localName);
  const name = isReplaced ? "svg" : /[-:]/.test(copy.localName) ? "span" : copy.localName;
  const standIn = document.createElementNS(isReplaced ? SVG_NAMESPACE : copy.namespaceURI, name) as HTMLElement;
  standIns.set(copy, standIn);
  for (const attribute of copy.getAttributeNames()) {
    if (LAYOUT_ATTRIBUTES.test(attribute)) standIn.setAttribute(attribute, copy.getAttribute(attribute) ?? "");
  }
  if (copy.style?.length) standIn.style.cssText = copy.style.cssText.replace(/url\("[^"]*"\)/g, "none");
  if (isReplaced) return standIn;
  for (const child of copy.childNodes) {
    if (isText(child)) standIn.append(child.data);
    else if (isElement(child) && child.localName !== "style")
      standIn.append(standInFor(child as HTMLElement, standIns));
  }
  return standIn;
}
