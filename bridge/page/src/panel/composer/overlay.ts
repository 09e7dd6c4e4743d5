// What the picker, the area and the sketch share: a surface over the whole page, and a box around an element.

import { requestFrame } from "../../core/native";
import { h, isTab, on } from "../indicator/elements";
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
      if (layer.userFocus) layer.focus(layer.container);
      surface.remove();
      layer.container.classList.remove("overlaid");
      resolve(result);
    };
    build(surface, finish);
    surface.addEventListener("cancel", () => finish());
    on(surface, "keydown", (event) => {
      if (event.defaultPrevented) return;
      if (event.key === "Escape") finish();
      else if (isTab(event)) focusNextButton(layer, surface, event.shiftKey ? -1 : 1);
      else return;
      event.preventDefault();
    });
    layer.container.append(surface);
    layer.focus(surface);
    layer.container.classList.add("overlaid");
  });
}

/** The app is covered, so Tab stays in the overlay. */
function focusNextButton(layer: Layer, surface: HTMLElement, by: number): void {
  const buttons: HTMLElement[] = [...surface.querySelectorAll("button")];
  layer.focus(neighbourIn(buttons, layer.userFocus, by) ?? surface);
}

/** The next or previous item, going round. From outside the list, the first or the last. */
export function neighbourIn<T>(list: T[], item: T | undefined, by: number): T | undefined {
  const index = item === undefined ? -1 : list.indexOf(item);
  if (index < 0) return list.at(by > 0 ? 0 : -1);
  return list.at((index + by) % list.length);
}

export function cancelOverlay(layer: Layer): void {
  layer.container.querySelector(".overlay")?.dispatchEvent(new Event("cancel"));
}

/** What to do with the pointer, then each key and its effect. */
export function hint(text: string, keys: Record<string, string>): HTMLElement {
  const parts = Object.entries({ ...keys, Esc: "cancels" }).map(([key, effect]) =>
    h("span", {}, h("kbd", {}, key), ` ${effect}`),
  );
  return h("div", { class: "bar hint", role: "status" }, text, ...parts);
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
    requestFrame(() => box.isConnected && update());
  };
  parent.prepend(box);
  update();
  return box;
}
