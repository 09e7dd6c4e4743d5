// Builds the panel's elements with no markup strings, which Trusted Types would refuse.

type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export const SVG = "http://www.w3.org/2000/svg";

/** A line drawing on a 16 by 16 grid. */
export function icon(outline: string): SVGSVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  return svg;
}

export const CROSS = "M4.5 4.5l7 7M11.5 4.5l-7 7";

export function button(label: string, style: string, press: () => void, ...content: Child[]): HTMLButtonElement {
  const element = h("button", { type: "button", class: style, title: label, "aria-label": label }, ...content);
  on(element, "click", press);
  return element;
}

/** Input events are stopped at the window, ahead of the app. `forward` brings them here, inside the shadow root alone. */
export function on<Type extends keyof HTMLElementEventMap>(
  element: Element,
  type: Type,
  listener: (event: HTMLElementEventMap[Type]) => void,
): void {
  element.addEventListener(`forwarded-${type}`, (forwarded) => listener((forwarded as CustomEvent).detail));
}

export function forward(event: Event, target: Element): void {
  target.dispatchEvent(new CustomEvent(`forwarded-${event.type}`, { detail: event, bubbles: true }));
}

/** WebKitGTK gives Shift+Tab no key name. */
export function isTab({ key, code }: KeyboardEvent): boolean {
  return key === "Tab" || code === "Tab";
}

export interface Drag {
  move(event: PointerEvent): void;
  end(): void;
}

/** Follows each press of the main button on `element` until it is let go. */
export function onDrag(element: Element, begin: (event: PointerEvent) => Drag | undefined): void {
  let drag: Drag | undefined;
  on(element, "pointerdown", (event) => {
    drag = event.button === 0 ? begin(event) : undefined;
    if (drag) element.setPointerCapture(event.pointerId);
  });
  on(element, "pointermove", (event) => drag?.move(event));
  for (const type of ["pointerup", "pointercancel"] as const) {
    on(element, type, () => {
      drag?.end();
      drag = undefined;
    });
  }
}

/** A constructed sheet needs no `style-src`. */
export function sheetOf(css: string, view: typeof globalThis = window): CSSStyleSheet {
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
