// The library moves fixed and sticky elements to the end of its copy, which changes what covers and clips them, and
// wraps scrolled content in a box that ends a flex or grid layout. Here both get the page's own structure back.

import { childrenOf, isElement, lineage, styleOf } from "../dom/tree";
import { isPlaceholder, type PageCopy, restoreStyles, SVG_NAMESPACE, scrollWrapperOf } from "./copy";
import { scrollBarsOf } from "./scroll-bars";

const PLACEMENT =
  "position top right bottom left margin width height box-sizing transform translate rotate scale".split(" ");
const INNER_LAYOUT =
  `flex-direction flex-wrap align-items align-content justify-items justify-content row-gap column-gap
  grid-template-columns grid-template-rows grid-template-areas grid-auto-flow grid-auto-columns grid-auto-rows
  column-count column-width column-rule column-fill`.split(/\s+/);
const REPLACED = /^(img|iframe|frame|canvas|video|audio|object|embed)$/;
/** Marks the box that the library leaves where it took a sticky element from. */
const STICKY_PLACEHOLDER = "[data-snap-ph]";

export function restoreStructure(page: PageCopy): void {
  for (const [copy, original] of page.originals) {
    if (copy !== page.root && /^(fixed|sticky)$/.test(styleOf(original).position)) putBack(original, page);
  }
  for (const [copy, original] of page.originals) {
    const wrapper = scrollWrapperOf(copy, page.originals);
    if (wrapper) scrollContent(copy as HTMLElement, wrapper, original);
  }
  for (const element of page.root.querySelectorAll("*")) {
    if (isPlaceholder(element, page)) mendPlaceholder(element);
  }
}

function putBack(original: HTMLElement, page: PageCopy): void {
  const copy = page.copies.get(original);
  const parentCopy = lineage(original)
    .slice(1)
    .map((ancestor) => page.copies.get(ancestor))
    .find(Boolean);
  if (copy?.style.position !== "absolute" || !parentCopy) return;
  const holder = scrollWrapperOf(parentCopy, page.originals) ?? parentCopy;
  restoreStyles(copy, original, PLACEMENT);
  if (styleOf(original).position === "sticky") {
    // The copy does not scroll. Alignment adds the distance by which the original has moved.
    Object.assign(copy.style, { position: "relative", inset: "auto", isolation: "isolate" });
    holder.querySelector(`:scope > ${STICKY_PLACEHOLDER}`)?.replaceWith(copy);
  } else if (copy.parentNode === page.root) {
    const siblings = childrenOf(page.originals.get(parentCopy) as Element).filter(isElement);
    const later = siblings.slice(siblings.indexOf(original) + 1).map((sibling) => page.copies.get(sibling));
    holder.insertBefore(copy, later.find((sibling) => sibling?.parentNode === holder) ?? null);
  }
}

/** Negative margins move the content as scrolling does, and unlike a transform change nothing else. */
function scrollContent(copy: HTMLElement, wrapper: HTMLElement, original: HTMLElement): void {
  const { scrollLeft, scrollTop, clientWidth, clientHeight, localName } = original;
  const style = styleOf(original);
  if (original === original.ownerDocument.scrollingElement || /^(input|select)$/.test(localName)) {
    wrapper.replaceWith(...wrapper.childNodes);
    if (localName === "input") copy.style.textIndent = `${-scrollLeft}px`;
    if (localName === "select")
      copy.querySelector<HTMLElement>("*")?.style.setProperty("margin-top", `${-scrollTop}px`);
    return;
  }
  wrapper.style.cssText = `all:unset;display:${/flex|grid/.exec(style.display) ?? "flow-root"};
    width:calc(${clientWidth}px - ${style.paddingLeft} - ${style.paddingRight});
    height:calc(${clientHeight}px - ${style.paddingTop} - ${style.paddingBottom});
    margin:${-scrollTop}px ${scrollLeft}px ${scrollTop}px ${-scrollLeft}px`;
  restoreStyles(wrapper, original, INNER_LAYOUT);
  wrapper.after(scrollBarsOf(original));
  Object.assign(copy.style, {
    display: style.display.startsWith("inline") ? "inline-block" : "flow-root",
    columns: "auto",
    alignContent: "normal",
    justifyItems: "normal",
  });
}

function mendPlaceholder(placeholder: HTMLElement): void {
  // The library makes these up from the distance to the nearest element, which is wrong beside text and inline boxes.
  placeholder.style.removeProperty("margin-top");
  placeholder.style.removeProperty("margin-bottom");
  if (!REPLACED.test(placeholder.localName)) return;
  // Inside an image such an element has no content, and so is an inline box that takes no room.
  const box = document.createElementNS(SVG_NAMESPACE, "svg");
  box.setAttribute("class", placeholder.className);
  box.style.cssText = placeholder.style.cssText;
  placeholder.replaceWith(box);
}
