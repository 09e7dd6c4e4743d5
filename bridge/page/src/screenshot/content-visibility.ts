// While it copies, the library sets `content-visibility: auto` to `visible` in the page. Such an element would lose its
// containment, a skipped one would grow, and the page would move under the picture.

import { styleOf } from "../dom/tree";
import { type Area, overlap } from "./area";

const OVERRIDDEN = '[style*="content-visibility: visible !important"]';
/** The library overrides the elements this near to the area. */
const REACH = 200;

/** Keeps the layout as it is, until the returned function is called. */
export function holdLayout(owner: Document, area: Area, sampled: Element[]): (() => void) | undefined {
  const isAuto = (element: Element): boolean => styleOf(element).contentVisibility === "auto";
  const parents = new Set(sampled.filter(isAuto).map((element) => element.parentElement));
  // A new sheet restyles the page, which most pages can be spared.
  if (parents.size === 0) return undefined;
  const near = { ...area, y: area.y - REACH, height: area.height + 2 * REACH };
  const heights = [...parents]
    .flatMap((parent) => [...(parent?.children ?? [])])
    .filter((element) => overlap(element.getBoundingClientRect(), near) && isAuto(element))
    .map((element) => [element, styleOf(element).height] as const);
  // An animation sets a style without changing an attribute.
  const holds = heights.map(([element, height]) => element.animate({ height }, { fill: "forwards" }));
  const sheet = new (owner.defaultView ?? window).CSSStyleSheet();
  sheet.replaceSync(`${OVERRIDDEN}{contain:content}`);
  owner.adoptedStyleSheets.push(sheet);
  return () => {
    for (const hold of holds) hold.cancel();
    owner.adoptedStyleSheets = owner.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
