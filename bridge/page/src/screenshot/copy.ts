// The library's copy of the page, and how it relates to the page.

import { styleOf } from "../dom/tree";

export interface PageCopy {
  root: HTMLElement;
  /** The element of the page that each copy stands for. Placeholders and wrappers have none. */
  originals: Map<Element, HTMLElement>;
  copies: Map<Element, HTMLElement>;
  /** Where each drawn element of the page was when its styles were read. Animations have moved on since. */
  boxes: Map<Element, DOMRect>;
}

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** Gives a copy its original's computed values again, where the library has put its own. */
export function restoreStyles(copy: HTMLElement, original: Element, properties: string[]): void {
  const style = styleOf(original);
  for (const property of properties) copy.style.setProperty(property, style.getPropertyValue(property));
}

/** The library leaves an empty, invisible box of the same size for each element outside the area. */
export function isPlaceholder(element: Element, { originals }: PageCopy): element is HTMLElement {
  return !originals.has(element) && (element as HTMLElement).style?.visibility === "hidden";
}

/** The box that the library puts around the content of a scrolled element. */
export function scrollWrapperOf(copy: Element, originals: ReadonlyMap<Element, Element>): HTMLElement | undefined {
  const child = copy.firstChild as HTMLElement | null;
  return child?.style?.willChange === "transform" && !originals.has(child) ? child : undefined;
}

export function styledDiv(css: string): HTMLElement {
  const div = document.createElement("div");
  div.style.cssText = css;
  return div;
}
