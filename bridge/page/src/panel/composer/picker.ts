// Lets the user point at one of the app's elements. The app sees none of the pointing.

import { describe } from "../../dom/describe";
import { lineage, parentOf, styleOf } from "../../dom/tree";
import { elementAt, rectOf } from "../../dom/visibility";
import { h, on } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { hint, runOverlay, trackingBox } from "./overlay";

export function pickElement(layer: Layer): Promise<Element | undefined> {
  return runOverlay<Element>(layer, (surface, finish) => {
    /** The element under the pointer, then each ancestor that the user has stepped up to. */
    let path: Element[] = [];
    const tag = h("span", {});
    const choose = (next: Element[]): void => {
      path = next;
      const chosen = path.at(-1);
      tag.textContent = chosen ? describe(chosen) : "";
    };
    const pointAt = ({ clientX: x, clientY: y }: MouseEvent): void => {
      const hit = layer.hitTestApp(() => elementAt({ x, y }));
      // Nobody means one path of an icon.
      const element = hit?.closest("svg") ?? hit;
      if (element !== path[0]) choose(element ? [element] : []);
    };
    surface.append(hint("Click an element. ↑ widens."));
    trackingBox(surface, "", () => path.map(rectOf).at(-1)).append(tag);
    on(surface, "pointermove", pointAt);
    on(surface, "click", (event) => {
      pointAt(event);
      finish(path.at(-1));
    });
    on(surface, "keydown", (event) => {
      const chosen = path.at(-1);
      const parent = chosen && parentOf(chosen);
      if (event.key === "ArrowUp") choose(parent ? [...path, parent] : path);
      else if (event.key === "ArrowDown") choose(path.slice(0, Math.max(1, path.length - 1)));
      else if (event.key === "Enter") finish(chosen);
      else return;
      event.preventDefault();
    });
    surface.addEventListener("wheel", (event) => scrollInside(path[0], event), { passive: false });
  });
}

/** The overlay receives the wheel events, and the browser would scroll only the page itself. */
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
