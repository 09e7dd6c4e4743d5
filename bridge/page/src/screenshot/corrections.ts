// Small corrections to the library's copy of single elements.

import { isOwnNode } from "../core/address";
import { isSecretField } from "../dom/secrets";
import { isFrame, styleOf } from "../dom/tree";
import { isDark } from "./background";
import { type PageCopy, restoreStyles, styledDiv } from "./copy";
import { CONTROL } from "./native-look";

const DOT = "•";

/** Null leaves the element out, and undefined leaves it to the library. */
export function replacementFor(element: Element): HTMLElement | null | undefined {
  // The library's own `exclude` either leaves a spacer, or resizes the boxes of scrolled elements.
  if (isOwnNode(element)) return null;
  // The copy carries computed styles. A sheet's text may be older than its rules, and would override them.
  if (element.tagName === "STYLE" && element.getRootNode().nodeType === 9) return null;
  if (showsPixels(element)) return Object.assign(document.createElement("img"), { decoding: "sync" });
  // A copy of a text area cannot be scrolled.
  if (element.localName === "textarea" && (element.scrollTop || element.scrollLeft)) {
    const { value } = element as HTMLTextAreaElement;
    return Object.assign(styledDiv(""), { textContent: isSecretField(element) ? DOT.repeat(value.length) : value });
  }
  return undefined;
}

/** The library draws a frame by restyling and scrolling its document, and gives canvases and videos the wrong fit. */
export function showsPixels(element: Element): boolean {
  return isFrame(element) || element.localName === "canvas" || element.localName === "video";
}

/** The library copies neither `zoom` nor the property by which a page shows a field's text as dots. */
export function restoreSkippedStyles({ root, originals }: PageCopy): void {
  for (const [copy, original] of originals as Map<HTMLElement, HTMLElement>) {
    const style = styleOf(original);
    if (style.zoom !== "1" && copy !== root) copy.style?.setProperty("zoom", style.zoom);
    // The library makes an element inline when it draws its icon.
    if (copy.hasAttribute("data-snapdom-has-icon")) restoreStyles(copy, original, ["display", "vertical-align"]);
    const security = style.getPropertyValue("-webkit-text-security");
    if (security !== "none") copy.style?.setProperty("-webkit-text-security", security);
  }
}

/** A copy of an image loads again, and would run the page's `onload` or `onerror`. */
export function removeHandlers({ root }: PageCopy): void {
  for (const element of [root, ...root.querySelectorAll("[onload],[onerror],[ontoggle]")]) {
    for (const name of ["onload", "onerror", "ontoggle"]) element.removeAttribute(name);
  }
}

export function correctControls({ originals }: PageCopy): void {
  for (const [copy, original] of originals) {
    if (!CONTROL.test(copy.localName)) continue;
    if (isSecretField(original)) hideValue(copy as HTMLInputElement, original as HTMLInputElement);
    // An image knows neither the page's <meta name="color-scheme"> nor what its user prefers.
    (copy as HTMLElement).style.colorScheme = isDark(original) ? "dark" : "light";
  }
}

function hideValue(copy: HTMLInputElement, original: HTMLInputElement): void {
  const dots = DOT.repeat(original.value.length);
  // A number field would show no dots.
  if (copy.localName === "input") copy.type = "text";
  if (copy.localName === "textarea") copy.textContent = dots;
  else copy.setAttribute("value", dots);
  copy.value = dots;
}

/**
 * The library zeroes the top margins that would collapse through the root, and that of every <pre>. Nothing collapses
 * through <html>, so the whole page would move up.
 */
export function keepMargins({ root, originals }: PageCopy): void {
  for (const [copy, original] of originals as Map<HTMLElement, HTMLElement>) {
    if (copy !== root && copy.style?.marginTop === "0px") {
      copy.style.removeProperty("margin-block-start");
      copy.style.marginTop = styleOf(original).marginTop;
    }
  }
}

export function imageRules(root: Element): string {
  // On a right-to-left page the library's wrapper would be so too, and would put the copy at its other side.
  const direction = styleOf(root).direction === "rtl" ? "foreignObject>div:has(>html){direction:ltr}" : "";
  // On a dense screen a page's glyphs lie between pixels, which also moves their baseline. An image's must be told to.
  return direction + (devicePixelRatio >= 1.5 ? "*{text-rendering:geometricPrecision!important}" : "");
}
