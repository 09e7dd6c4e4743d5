// What lies behind the content: the browser's own colour, and the background of <html> or <body>, which both cover the
// whole window.

import { lineage, styleOf } from "../dom/tree";
import type { Area } from "./area";
import { type PageCopy, styledDiv } from "./copy";

const TRANSPARENT = "rgba(0, 0, 0, 0)";
const LAYERS = ["image", "position", "size", "repeat", "blend-mode"].map((name) => `background-${name}`);

export function isDark(element: Element): boolean {
  const { colorScheme } = styleOf(element);
  const meta = element.ownerDocument.querySelector<HTMLMetaElement>("meta[name=color-scheme]");
  const offered = colorScheme === "normal" ? (meta?.content ?? "") : colorScheme;
  const view = element.ownerDocument.defaultView ?? window;
  return /dark/.test(offered) && (!/light/.test(offered) || view.matchMedia("(prefers-color-scheme:dark)").matches);
}

export function windowColour(owner: Document): string {
  return isDark(owner.documentElement) ? "#121212" : "#fff";
}

/** The nearest opaque colour behind an element that is drawn alone. */
export function colourBehind(element: Element): string {
  const colours = [...lineage(element), document.body].map((at) => at && styleOf(at).backgroundColor);
  return colours.find((colour) => colour && !/^rgba|\//.test(colour)) ?? windowColour(document);
}

/** Moves the page's background to a box under everything, whose transparent borders extend it over the area. */
export function spreadBackground({ root, originals, copies, boxes }: PageCopy, area: Area): void {
  const html = originals.get(root) as HTMLElement;
  const source = [html, html.ownerDocument.body].find((element) => element && hasBackground(element));
  if (!source) return;
  const style = styleOf(source);
  const copy = copies.get(source);
  const origin = boxes.get(html) as DOMRect;
  // The library has turned a fixed background's position into one within its element.
  const box = (style.backgroundAttachment.includes("fixed") && boxes.get(source)) || origin;
  const [top, right, bottom, left] = [
    box.top - area.y,
    area.x + area.width - box.right,
    area.y + area.height - box.bottom,
    box.left - area.x,
  ].map((distance) => Math.max(0, Math.ceil(distance))) as [number, number, number, number];
  const layer = styledDiv(`all:initial;position:absolute;z-index:-2147483647;background:${style.backgroundColor};
    left:${box.left - origin.left - left}px;top:${box.top - origin.top - top}px;width:${box.width}px;height:${box.height}px;
    border:solid transparent;border-width:${top}px ${right}px ${bottom}px ${left}px`);
  for (const property of LAYERS) {
    layer.style.setProperty(property, copy?.style.getPropertyValue(property) || style.getPropertyValue(property));
  }
  copy?.style.setProperty("background", "none", "important");
  root.prepend(layer);
}

export function hasBackground(element: Element): boolean {
  const { backgroundColor, backgroundImage } = styleOf(element);
  return backgroundColor !== TRANSPARENT || backgroundImage !== "none";
}
