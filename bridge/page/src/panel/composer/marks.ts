// The marks of a sketch, and how each is drawn.

import { getStroke } from "perfect-freehand";
import type { Point } from "../../dom/visibility";

export const SHAPES = ["pen", "rectangle", "ellipse", "arrow", "text"] as const;
export type Shape = (typeof SHAPES)[number];

export interface Mark {
  shape: Shape;
  colour: string;
  /** In the viewport. Only the pen uses those between `from` and `to`. */
  from: Point;
  to: Point;
  points: Point[];
  text?: string;
}

const LINE_WIDTH = 3;
const ARROWHEAD = { length: 16, angle: Math.PI / 7 };
export const TEXT_FONT = "600 18px system-ui, sans-serif";

const PAINTERS: Record<Shape, (context: CanvasRenderingContext2D, mark: Mark) => void> = {
  pen(context, { points }) {
    for (const [x, y] of getStroke(points, { size: 5, last: true })) context.lineTo(x, y);
    context.fill();
  },
  rectangle(context, { from, to }) {
    context.strokeRect(from.x, from.y, to.x - from.x, to.y - from.y);
  },
  ellipse(context, mark) {
    const { x, y } = centreOf(mark);
    context.ellipse(x, y, Math.abs(mark.to.x - x), Math.abs(mark.to.y - y), 0, 0, 2 * Math.PI);
    context.stroke();
  },
  arrow(context, { from, to }) {
    const back = Math.atan2(from.y - to.y, from.x - to.x);
    const headEnds = [back - ARROWHEAD.angle, back + ARROWHEAD.angle].map((angle) => ({
      x: to.x + ARROWHEAD.length * Math.cos(angle),
      y: to.y + ARROWHEAD.length * Math.sin(angle),
    }));
    for (const { x, y } of [from, ...headEnds]) {
      context.moveTo(x, y);
      context.lineTo(to.x, to.y);
    }
    context.stroke();
  },
  text(context, { from, text = "" }) {
    // The white outline keeps it readable on any page.
    Object.assign(context, { font: TEXT_FONT, textBaseline: "middle", strokeStyle: "#fff" });
    context.strokeText(text, from.x, from.y);
    context.fillText(text, from.x, from.y);
  },
};

/** Paints on a canvas that represents the whole viewport, at whatever size. */
export function paint(canvas: HTMLCanvasElement, marks: Mark[]): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const scale = canvas.width / innerWidth;
  context.save();
  context.setTransform(scale, 0, 0, scale, 0, 0);
  Object.assign(context, { lineWidth: LINE_WIDTH, lineCap: "round", lineJoin: "round" });
  for (const mark of marks) {
    context.strokeStyle = context.fillStyle = mark.colour;
    context.beginPath();
    PAINTERS[mark.shape](context, mark);
  }
  context.restore();
}

/** The point of the page that a mark points at, if it is of a shape that does. */
export function targetPointOf(mark: Mark): Point | undefined {
  if (mark.shape === "arrow") return mark.to;
  return mark.shape === "rectangle" || mark.shape === "ellipse" ? centreOf(mark) : undefined;
}

function centreOf({ from, to }: Mark): Point {
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
}
