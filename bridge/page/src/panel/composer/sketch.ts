// Lets the user draw over the page.

import type { Point } from "../../dom/visibility";
import { button, h, icon, on, onDrag } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { ICONS } from "./icons";
import { type Mark, paint, SHAPES, type Shape, TEXT_FONT } from "./marks";
import { runOverlay } from "./overlay";

const COLOURS = { Red: "#f0325a", Blue: "#2b7fff", Green: "#0fa958" };
const SCROLL_KEYS = /^( |Arrow.*|Page.*|Home|End)$/;

export function drawSketch(layer: Layer): Promise<Mark[] | undefined> {
  return runOverlay<Mark[]>(layer, (surface, finish) => new SketchEditor(layer, surface, finish));
}

class SketchEditor {
  private readonly canvas = h("canvas", {});
  private readonly field = h("input", { "aria-label": "Text of the sketch", maxlength: "200", hidden: "" });
  private readonly marks: Mark[] = [];
  private shape: Shape = "pen";
  private colour = COLOURS.Red;
  /** The text mark that `field` is writing. */
  private writing: Mark | undefined;

  constructor(
    private readonly layer: Layer,
    private readonly surface: HTMLElement,
    private readonly finish: (marks?: Mark[]) => void,
  ) {
    surface.append(this.canvas, this.field, this.toolbar());
    this.repaint();
    onDrag(this.canvas, (start) => {
      this.endText();
      return this.shape === "text" ? undefined : this.beginShape(pointOf(start));
    });
    // Not at the press, whose default action would take the focus back.
    on(this.canvas, "click", (event) => this.shape === "text" && this.beginText(pointOf(event)));
    on(surface, "keydown", (event) => this.press(event));
    // The marks are in the viewport, so the page must stay where it is.
    surface.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  }

  private toolbar(): HTMLElement {
    const shapes = SHAPES.map((shape) => {
      const label = shape.replace(/^./, (first) => first.toUpperCase());
      return button(label, "tool", () => (this.shape = shape), icon(ICONS[shape]));
    });
    const colours = Object.entries(COLOURS).map(([name, colour]) => {
      const swatch = h("i", {});
      swatch.style.background = colour;
      return button(name, "tool", () => (this.colour = colour), swatch);
    });
    return h(
      "div",
      { class: "bar", role: "toolbar", "aria-label": "Sketch" },
      oneOf(shapes),
      oneOf(colours),
      button("Undo", "tool", () => this.undo(), icon(ICONS.undo)),
      button("Cancel", "tool", () => this.finish(), "Cancel"),
      button("Attach", "primary", () => this.attach(), "Attach"),
    );
  }

  private beginMark(at: Point): Mark {
    return { shape: this.shape, colour: this.colour, from: at, to: at, points: [at] };
  }

  private beginShape(at: Point): { move(event: PointerEvent): void; end(): void } {
    const mark = this.beginMark(at);
    this.marks.push(mark);
    return {
      move: (event) => {
        mark.to = pointOf(event);
        mark.points.push(mark.to);
        this.repaint();
      },
      end: () => {
        if (mark.points.length === 1) this.undo();
      },
    };
  }

  private beginText(at: Point): void {
    this.writing = this.beginMark(at);
    Object.assign(this.field.style, { left: `${at.x}px`, top: `${at.y}px`, color: this.colour, font: TEXT_FONT });
    this.field.hidden = false;
    this.layer.focus(this.field);
  }

  private endText(): void {
    if (!this.writing) return;
    const text = this.field.value.trim();
    if (text) this.marks.push({ ...this.writing, text });
    this.writing = undefined;
    this.layer.focus(this.surface);
    Object.assign(this.field, { hidden: true, value: "" });
    this.repaint();
  }

  private press(event: KeyboardEvent): void {
    const { key } = event;
    const onButton = this.surface.querySelector("button:focus") !== null;
    if (this.writing) {
      if (event.isComposing || (key !== "Enter" && key !== "Escape")) return;
      if (key === "Escape") this.field.value = "";
      this.endText();
    } else if (key === "z" && (event.ctrlKey || event.metaKey)) this.undo();
    else if (onButton && (key === "Enter" || key === " ")) return;
    else if (key === "Enter") this.attach();
    else if (!SCROLL_KEYS.test(key)) return;
    event.preventDefault();
  }

  private undo(): void {
    this.endText();
    this.marks.pop();
    this.repaint();
  }

  private attach(): void {
    this.endText();
    this.finish(this.marks.length > 0 ? this.marks : undefined);
  }

  private repaint(): void {
    // Setting the size clears the canvas, and follows a window that was resized.
    Object.assign(this.canvas, { width: innerWidth * devicePixelRatio, height: innerHeight * devicePixelRatio });
    paint(this.canvas, this.marks);
  }
}

function pointOf({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY };
}

/** A group of buttons of which one is pressed, at the start the first. */
function oneOf(buttons: HTMLButtonElement[]): HTMLElement {
  const press = (pressed: HTMLButtonElement | undefined): void => {
    for (const each of buttons) each.ariaPressed = String(each === pressed);
  };
  for (const each of buttons) on(each, "click", () => press(each));
  press(buttons[0]);
  return h("div", { class: "group" }, ...buttons);
}
