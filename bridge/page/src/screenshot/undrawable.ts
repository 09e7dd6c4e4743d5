// What is on the screen but cannot be in a redraw, and so must be listed.

import { quietly } from "../core/native";
import { isText, styleOf } from "../dom/tree";
import { hasBackground } from "./background";
import type { PageCopy } from "./copy";

/** Why each element of the page is not drawn as it looks. */
export type Differences = Map<Element, string>;

export function listUndrawable(page: PageCopy, differences: Differences): void {
  for (const [copy, original] of page.originals) {
    const why = whyUndrawable(original, copy);
    if (why) differences.set(original, why);
  }
}

function whyUndrawable(original: Element, copy: Element): string | undefined {
  const name = original.localName;
  const matches = (state: string): boolean | undefined => quietly(() => original.matches(state));
  if (name === "embed" || name === "object") return "embedded content";
  if ((name === "video" || name === "audio") && original.hasAttribute("controls")) return "the browser's own controls";
  if ((name === "select" || name === "input") && matches(":open")) return "its open list or picker";
  if (name === "html" && matches(":active-view-transition")) return "a view transition is under way; its end is drawn";
  return name.includes("-") && hasClosedRoot(original, copy) ? "a closed shadow root" : undefined;
}

/** No API tells. But the copy's constructor has attached one too, or the element takes up room with nothing to show. */
function hasClosedRoot(original: Element, copy: Element): boolean {
  if (original.shadowRoot || !original.ownerDocument.defaultView?.customElements.get(original.localName)) return false;
  if (!quietly(() => copy.attachShadow({ mode: "closed" }))) return true;
  return !copy.hasChildNodes() && !hasBackground(original) && styleOf(original).borderStyle === "none";
}

/** Lists the outermost elements with text in a web font that the library did not embed, such as one made by a script. */
export function listMissingFonts({ originals, root }: PageCopy, fontsCss: string, differences: Differences): void {
  const unquoted = (family = ""): string => family.replace(/["']/g, "").trim().toLowerCase();
  const embedded = Array.from(fontsCss.matchAll(/font-family:([^;}]+)/g), ([, family]) => unquoted(family));
  const missing = new Set<string>();
  for (const face of (originals.get(root) as Element).ownerDocument.fonts) {
    if (face.status === "loaded" && !embedded.includes(unquoted(face.family))) missing.add(unquoted(face.family));
  }
  if (missing.size === 0) return;
  const familyOf = (element: Element): string => unquoted(styleOf(element).fontFamily.split(",")[0]);
  for (const [copy, original] of originals) {
    const family = familyOf(original);
    if (!missing.has(family) || ![...copy.childNodes].some((node) => isText(node) && node.data.trim())) continue;
    let outermost = original;
    while (
      originals.get(root) !== outermost &&
      outermost.parentElement &&
      familyOf(outermost.parentElement) === family
    ) {
      outermost = outermost.parentElement;
    }
    differences.set(outermost, "its font could not be read, so another is used");
  }
}

/** The library passes over what lies outside the area, and does not see a fixed element in a shadow root there. */
export function listSkipped({ boxes }: PageCopy, sampled: Element[], differences: Differences): void {
  for (const element of sampled) {
    if (!boxes.has(element) && styleOf(element).position === "fixed") {
      differences.set(element, "it is in a shadow root outside the picture");
    }
  }
}
