// The corner that holds the indicator and the card. The user drags it by the indicator.

import { setTimer } from "../../core/native";
import { h, onDrag } from "./elements";

/** Distances from the nearest edges, so that the dock stays by its corner when the window changes size. */
export interface Place {
  side: "left" | "right";
  x: number;
  edge: "top" | "bottom";
  y: number;
}

const MARGIN = 8;
const DRAG_STARTS_AT = 4;

export class Dock {
  readonly element: HTMLElement = h("div", { class: "dock" });
  /** Whether the last press moved the dock, and so was no click. */
  wasDragged = false;

  constructor(public place: Place = { side: "right", x: 16, edge: "bottom", y: 16 }) {
    this.moveTo(place);
  }

  dragBy(handle: HTMLElement): void {
    onDrag(handle, (start) => {
      const from = handle.getBoundingClientRect();
      this.wasDragged = false;
      return {
        move: ({ clientX, clientY }) => {
          const [dx, dy] = [clientX - start.clientX, clientY - start.clientY];
          this.wasDragged ||= Math.hypot(dx, dy) > DRAG_STARTS_AT;
          if (this.wasDragged)
            this.moveTo(this.placeOf(new DOMRect(from.x + dx, from.y + dy, from.width, from.height)));
        },
        // The press's own click comes first.
        end: () => void setTimer(() => (this.wasDragged = false)),
      };
    });
  }

  private placeOf({ left, top, right, bottom }: DOMRect): Place {
    const container = (this.element.parentElement as HTMLElement).getBoundingClientRect();
    const [toRight, toBottom] = [container.right - right, container.bottom - bottom];
    return {
      side: left < toRight ? "left" : "right",
      x: Math.max(MARGIN, Math.min(left, toRight)),
      edge: top < toBottom ? "top" : "bottom",
      y: Math.max(MARGIN, Math.min(top, toBottom)),
    };
  }

  private moveTo(place: Place): void {
    this.place = place;
    this.element.className = `dock ${place.side} ${place.edge}`;
    this.element.style.setProperty("--x", `min(${place.x}px, 50vw)`);
    this.element.style.setProperty("--y", `min(${place.y}px, 50vh)`);
  }
}
