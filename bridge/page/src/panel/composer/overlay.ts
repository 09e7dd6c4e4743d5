// What the picker, the area and the sketch share: a surface over the whole page, and a box around an element.

import { h, on } from "../indicator/elements";
import type { Layer } from "../indicator/layer";

/** Shows a tool in place of the card until the tool calls `finish`. Escape, like the `cancel` event, gives nothing. */
export function runOverlay<T>(
  layer: Layer,
  build: (surface: HTMLElement, finish: (result?: T) => void) => void,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const surface = h("div", { class: "overlay interactive", tabindex: "-1" });
    const finish = (result?: T): void => {
      // Removing the focused element would send the focus to <body>, and a focus trap would take it from there.
      layer.container.focus();
      surface.remove();
      layer.container.classList.remove("overlaid");
      resolve(result);
    };
    build(surface, finish);
    surface.addEventListener("cancel", () => finish());
    on(surface, "keydown", (event) => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      event.preventDefault();
      finish();
    });
    layer.container.classList.add("overlaid");
    layer.container.append(surface);
    surface.focus();
  });
}

export function cancelOverlay(layer: Layer): void {
  layer.container.querySelector(".overlay")?.dispatchEvent(new Event("cancel"));
}

export function hint(text: string): HTMLElement {
  return h("div", { class: "bar hint", role: "status" }, text, h("kbd", {}, "Esc"), "cancels");
}

export function placeAt(box: HTMLElement, { x, y, width, height }: DOMRect): void {
  Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

/** A box that tracks `locate`'s rectangle, through scrolling and layout, until it is removed. */
export function trackingBox(parent: HTMLElement, style: string, locate: () => DOMRect | undefined): HTMLElement {
  const box = h("div", { class: `box ${style}` });
  const update = (): void => {
    const rect = locate();
    box.hidden = !rect;
    if (rect) placeAt(box, rect);
    box.classList.toggle("at-top", (rect?.top ?? 0) < 28);
    requestAnimationFrame(() => box.isConnected && update());
  };
  parent.prepend(box);
  update();
  return box;
}
