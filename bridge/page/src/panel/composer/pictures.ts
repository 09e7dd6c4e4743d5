// Turns an area or a sketch into a picture for the agent, and a picture into a thumbnail.

import type { Picture } from "@wire/panel";
import { describe } from "../../dom/describe";
import { elementAt } from "../../dom/visibility";
import { h } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { type Mark, paint, targetPointOf } from "./marks";

/** Models scale larger images down to about this. */
const LONGEST_SIDE = 1568;
/** A larger PNG is mostly photographs, which JPEG holds far better. */
const LARGEST_PNG = 400_000;
const MARKS_DESCRIBED = 12;

export async function pictureOfArea(area: DOMRect): Promise<Picture> {
  const caption = `${area.width}x${area.height} at ${area.x},${area.y} of the viewport`;
  return { kind: "area", caption, data: encode(await redraw(area)) };
}

/** The sketch over the page, with the elements that its arrows and frames point at. */
export async function pictureOfSketch(layer: Layer, marks: Mark[]): Promise<[Picture, Element[]]> {
  const described = marks.slice(0, MARKS_DESCRIBED);
  const targets = layer.hitTestApp(() => described.map(targetPointOf).map((point) => point && elementAt(point)));
  const words = described.map(({ shape, text }, index) => {
    const target = targets[index];
    return text ? `text '${text}'` : target ? `${shape} on ${describe(target)}` : shape;
  });
  const canvas = await redraw(new DOMRect(0, 0, innerWidth, innerHeight));
  paint(canvas, marks);
  const picture: Picture = { kind: "sketch", caption: [...new Set(words)].join(", "), data: encode(canvas) };
  return [picture, targets.filter((target) => target !== undefined).filter((target) => !target.matches("html,body"))];
}

/** A canvas, since the app's CSP may forbid `data:` images. */
export function thumbnail({ data }: Picture): HTMLCanvasElement {
  const canvas = h("canvas", {});
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  void createImageBitmap(new Blob([bytes])).then((bitmap) => copyTo(canvas, bitmap, 96));
  return canvas;
}

async function redraw({ x, y, width, height }: DOMRect): Promise<HTMLCanvasElement> {
  const { draw } = await import("../../screenshot");
  return copyTo(h("canvas", {}), (await draw({ x, y, width, height })).canvas, LONGEST_SIDE);
}

function copyTo(canvas: HTMLCanvasElement, source: HTMLCanvasElement | ImageBitmap, side: number): HTMLCanvasElement {
  const scale = Math.min(1, side / Math.max(source.width, source.height));
  Object.assign(canvas, { width: Math.ceil(source.width * scale), height: Math.ceil(source.height * scale) });
  canvas.getContext("2d")?.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function encode(canvas: HTMLCanvasElement): string {
  const png = canvas.toDataURL("image/png");
  const url = png.length <= LARGEST_PNG ? png : canvas.toDataURL("image/jpeg", 0.8);
  return url.slice(url.indexOf(",") + 1);
}
