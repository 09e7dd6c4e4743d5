// Lets the user drag out a rectangle of the viewport.

import { h, on, onDrag } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { hint, placeAt, runOverlay } from "./overlay";

/** Anything smaller was a click. */
const SMALLEST_SIDE = 8;

export function chooseArea(layer: Layer): Promise<DOMRect | undefined> {
  return runOverlay<DOMRect>(layer, (surface, finish) => {
    const box = h("div", { class: "box cutout" });
    surface.append(box, hint("Drag over the area.", { Enter: "takes the whole window" }));
    on(surface, "keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      finish(new DOMRect(0, 0, innerWidth, innerHeight));
    });
    onDrag(surface, (start) => {
      let area = new DOMRect();
      return {
        move({ clientX, clientY }) {
          const [x, width] = span(start.clientX, clientX, innerWidth);
          const [y, height] = span(start.clientY, clientY, innerHeight);
          area = new DOMRect(x, y, width, height);
          placeAt(box, area);
        },
        end() {
          if (Math.min(area.width, area.height) >= SMALLEST_SIDE) finish(area);
        },
      };
    });
  });
}

/** The start and length of a drag along one axis, inside the viewport. */
function span(from: number, to: number, limit: number): [number, number] {
  const end = Math.min(Math.max(to, 0), limit);
  return [Math.round(Math.min(from, end)), Math.round(Math.abs(end - from))];
}
