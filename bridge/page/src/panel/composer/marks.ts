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
  trail: Point[];
  text?: string;
}

const LINE_WIDTH = 3;
const ARROWHEAD = { length: 16, angle: Math.PI / 7 };
export const TEXT_FONT = "600 18px system-ui, sans-serif";

const PAINTERS: Record<Shape, (pen: CanvasRenderingContext2D, mark: Mark) => void> = {
  pen(pen, { trail }) {
    for (const [x, y] of getStroke(trail, { size: 5, last: true })) pen.lineTo(x, y);
    pen.fill();
  },
  rectangle(pen, { from, to }) {
    pen.strokeRect(from.x, from.y, to.x - from.x, to.y - from.y);
  },
  ellipse(pen, mark) {
    const { x, y } = centreOf(mark);
    pen.ellipse(x, y, Math.abs(mark.to.x - x), Math.abs(mark.to.y - y), 0, 0, 2 * Math.PI);
    pen.stroke();
  },
  arrow(pen, { from, to }) {
    const back = Math.atan2(from.y - to.y, from.x - to.x);
    const barbs = [back - ARROWHEAD.angle, back + ARROWHEAD.angle].map((angle) => ({
      x: to.x + ARROWHEAD.length * Math.cos(angle),
      y: to.y + ARROWHEAD.length * Math.sin(angle),
    }));
    for (const { x, y } of [from, ...barbs]) {
      pen.moveTo(x, y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
  },
  text(pen, { from, text = "" }) {
    // The halo keeps it readable on any page.
    Object.assign(pen, { font: TEXT_FONT, textBaseline: "middle", strokeStyle: "#fff" });
    pen.strokeText(text, from.x, from.y);
    pen.fillText(text, from.x, from.y);
  },
};

/** Paints on a canvas that stands for the whole viewport, at whatever size. */
export function paint(canvas: HTMLCanvasElement, marks: Mark[]): void {
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const scale = canvas.width / innerWidth;
  pen.save();
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  Object.assign(pen, { lineWidth: LINE_WIDTH, lineCap: "round", lineJoin: "round" });
  for (const mark of marks) {
    pen.strokeStyle = pen.fillStyle = mark.colour;
    pen.beginPath();
    PAINTERS[mark.shape](pen, mark);
  }
  pen.restore();
}

/** The point of the page that a mark singles out, if it is of a shape that does. */
export function aimOf(mark: Mark): Point | undefined {
  if (mark.shape === "arrow") return mark.to;
  return mark.shape === "rectangle" || mark.shape === "ellipse" ? centreOf(mark) : undefined;
}

function centreOf({ from, to }: Mark): Point {
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
}
