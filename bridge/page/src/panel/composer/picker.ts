// Lets the user point at one of the app's elements. The app sees none of the pointing.

import { describe } from "../../dom/describe";
import { lineage, parentOf, styleOf } from "../../dom/tree";
import { elementAt, rectOf } from "../../dom/visibility";
import { h, on } from "../shell/elements";
import type { Layer } from "../shell/layer";
import { followingBox, hint, runOverlay } from "./overlay";

export function pickElement(layer: Layer): Promise<Element | undefined> {
  return runOverlay<Element>(layer, (surface, finish) => {
    /** The element under the pointer, then each ancestor that the user has stepped up to. */
    let trail: Element[] = [];
    const tag = h("span", {});
    const choose = (next: Element[]): void => {
      trail = next;
      const chosen = trail.at(-1);
      tag.textContent = chosen ? describe(chosen) : "";
    };
    const pointAt = ({ clientX: x, clientY: y }: MouseEvent): void => {
      const hit = layer.lookThrough(() => elementAt({ x, y }));
      // Nobody means one path of an icon.
      const element = hit?.closest("svg") ?? hit;
      if (element !== trail[0]) choose(element ? [element] : []);
    };
    surface.append(hint("Click an element. ↑ widens."));
    followingBox(surface, "", () => trail.map(rectOf).at(-1)).append(tag);
    on(surface, "pointermove", pointAt);
    on(surface, "click", (event) => {
      pointAt(event);
      finish(trail.at(-1));
    });
    on(surface, "keydown", (event) => {
      const chosen = trail.at(-1);
      const parent = chosen && parentOf(chosen);
      if (event.key === "ArrowUp") choose(parent ? [...trail, parent] : trail);
      else if (event.key === "ArrowDown") choose(trail.slice(0, Math.max(1, trail.length - 1)));
      else if (event.key === "Enter") finish(chosen);
      else return;
      event.preventDefault();
    });
    surface.addEventListener("wheel", (event) => scrollInside(trail[0], event), { passive: false });
  });
}

/** The surface takes the wheel, and the browser would scroll only the page itself. */
function scrollInside(element: Element | undefined, wheel: WheelEvent): void {
  for (const ancestor of element ? lineage(element) : []) {
    const { scrollLeft, scrollTop } = ancestor;
    if (!/auto|scroll/.test(styleOf(ancestor).overflow)) continue;
    ancestor.scrollBy({ left: wheel.deltaX, top: wheel.deltaY, behavior: "instant" });
    if (ancestor.scrollLeft === scrollLeft && ancestor.scrollTop === scrollTop) continue;
    wheel.preventDefault();
    return;
  }
}
