// What the picker, the area and the sketch share: a surface over the whole page, and a box around an element.

import { h, on } from "../shell/elements";
import type { Layer } from "../shell/layer";

/** Shows a tool in place of the card until the tool calls `finish`. Escape, like the `cancel` event, gives nothing. */
export function runOverlay<T>(
  layer: Layer,
  build: (surface: HTMLElement, finish: (result?: T) => void) => void,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const surface = h("div", { class: "overlay solid", tabindex: "-1" });
    const finish = (result?: T): void => {
      // Removing the focused element would send the focus to <body>, and a focus trap would take it from there.
      layer.stage.focus();
      surface.remove();
      layer.stage.classList.remove("overlaid");
      resolve(result);
    };
    build(surface, finish);
    surface.addEventListener("cancel", () => finish());
    on(surface, "keydown", (event) => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      event.preventDefault();
      finish();
    });
    layer.stage.classList.add("overlaid");
    layer.stage.append(surface);
    surface.focus();
  });
}

export function cancelOverlay(layer: Layer): void {
  layer.stage.querySelector(".overlay")?.dispatchEvent(new Event("cancel"));
}

export function hint(text: string): HTMLElement {
  return h("div", { class: "bar hint", role: "status" }, text, h("kbd", {}, "Esc"), "cancels");
}

export function placeAt(box: HTMLElement, { x, y, width, height }: DOMRect): void {
  Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

/** A box that keeps to `locate`'s rectangle, through scrolling and layout, until it is removed. */
export function followingBox(parent: HTMLElement, style: string, locate: () => DOMRect | undefined): HTMLElement {
  const box = h("div", { class: `box ${style}` });
  const follow = (): void => {
    const rect = locate();
    box.hidden = !rect;
    if (rect) placeAt(box, rect);
    box.classList.toggle("at-top", (rect?.top ?? 0) < 28);
    requestAnimationFrame(() => box.isConnected && follow());
  };
  parent.prepend(box);
  follow();
  return box;
}
