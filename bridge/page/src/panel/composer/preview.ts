// Shows a design alternative in an element's place. The element itself is only hidden: its framework goes on
// updating it, and taking the preview away leaves the same nodes as before.

import type { Alternative, PreviewNode } from "@wire/panel";
import type { Root } from "../../dom/tree";
import { SVG, sheetOf } from "../indicator/elements";

export interface Preview {
  /** What the user now sees in the element's place. */
  shown: Element;
  contains(element: Element): boolean;
  remove(): void;
}

export function showPreview(original: Element, { nodes, css }: Alternative): Preview {
  const built = nodes.map(build);
  const root = original.getRootNode() as Root;
  const sheet = sheetOf(css, original.ownerDocument.defaultView ?? window);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  for (const node of built) node.addEventListener("click", keepFromApp);
  original.before(...built);
  const unhide = built.length > 0 ? hide(original as HTMLElement) : undefined;
  return {
    shown: built.find((node) => node instanceof Element) ?? original,
    contains: (element) => built.some((node) => node.contains(element)),
    remove() {
      for (const node of built) node.remove();
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
      unhide?.();
    },
  };
}

/** The hub has parsed the markup and kept only what cannot run script. */
function build(node: PreviewNode): Element | Text {
  if (typeof node === "string") return new Text(node);
  const element = node.svg ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag);
  for (const [name, value] of node.attributes) {
    // A CSP refuses the attribute, but not the property.
    if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  element.append(...node.children.map(build));
  return element;
}

/** A preview's links and buttons are to look at. */
function keepFromApp(click: Event): void {
  click.preventDefault();
  click.stopPropagation();
}

function hide(element: HTMLElement): () => void {
  const { style } = element;
  const hadAttribute = element.hasAttribute("style");
  const [value, priority] = [style.getPropertyValue("display"), style.getPropertyPriority("display")];
  style.setProperty("display", "none", "important");
  return () => {
    style.setProperty("display", value, priority);
    // Reading the attribute first makes Chromium write it out; else it comes back empty after its removal.
    if (!hadAttribute && !element.getAttribute("style")) element.removeAttribute("style");
  };
}
