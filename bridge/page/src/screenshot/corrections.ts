// What Tabwire changes in the library's copy of the page before it is drawn.

import type { SnapdomPlugin } from "@zumer/snapdom";
import { isOwnNode } from "../core/address";
import { isSecretField } from "../dom/secrets";
import { isFrame, styleOf } from "../dom/tree";

export const corrections: SnapdomPlugin = {
  name: "tabwire",
  resolveNode(element) {
    // The library's own `exclude` either leaves a spacer, or resizes the boxes of scrolled elements.
    if (isOwnNode(element)) return null;
    // The copy carries computed styles. A sheet's text may be older than its rules, and would override them.
    if (element.tagName === "STYLE" && element.getRootNode().nodeType === 9) return null;
    return isFrame(element) && !element.contentDocument ? greyBox(element) : undefined;
  },
  afterClone({ nodeMap }) {
    for (const [copy, original] of nodeMap as Map<HTMLElement, HTMLElement>) {
      if (isSecretField(original)) hideValue(copy as HTMLInputElement, original as HTMLInputElement);
      if (isFrame(original)) keepInFlow(copy, original);
    }
  },
  beforeRender: ({ clone, nodeMap }) => keepMargins(clone as HTMLElement, nodeMap as Map<HTMLElement, HTMLElement>),
};

/**
 * The library zeroes the top margins that would collapse through the root, and that of every <pre>. Nothing collapses
 * through <html>, so the whole page would move up.
 */
function keepMargins(root: HTMLElement, originals: Map<HTMLElement, HTMLElement>): void {
  if (root.localName !== "html") return;
  if (styleOf(document.documentElement).display === "block") root.style.display = "flow-root";
  for (const [copy, original] of originals) {
    if (copy !== root && copy.style?.marginTop === "0px") {
      copy.style.removeProperty("margin-block-start");
      copy.style.marginTop = styleOf(original).marginTop;
    }
  }
}

function hideValue(copy: HTMLInputElement, original: HTMLInputElement): void {
  const dots = "•".repeat(original.value.length);
  // A number field would show no dots.
  if (copy.localName === "input") copy.type = "text";
  if (copy.localName === "textarea") copy.textContent = dots;
  else copy.setAttribute("value", dots);
  copy.value = dots;
}

function greyBox({ offsetWidth, offsetHeight }: HTMLElement): HTMLElement {
  const box = document.createElement("div");
  box.style.cssText = `width:${offsetWidth}px;height:${offsetHeight}px;background:#ccc`;
  return box;
}

/** The library replaces every frame with a block, which would move what follows an inline one. */
function keepInFlow(copy: HTMLElement, frame: Element): void {
  copy.style.boxSizing = "border-box";
  if (styleOf(frame).display.startsWith("inline")) copy.style.display = "inline-block";
}
