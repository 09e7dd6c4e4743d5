// Draws and encodes the pictures of a message, and their thumbnails.

import type { Picture } from "@wire/panel";
import { h } from "../indicator/elements";

/** Models scale larger images down to about this. */
const LONGEST_SIDE = 1568;
/** A larger PNG is mostly photographs, which JPEG holds far better. */
const LARGEST_PNG = 400_000;

export function loadDrawing(): Promise<typeof import("../../screenshot")> {
  return import("../../screenshot");
}

export async function drawPage({ x, y, width, height }: DOMRect): Promise<HTMLCanvasElement> {
  const { draw } = await loadDrawing();
  return copyTo(h("canvas", {}), (await draw({ x, y, width, height })).canvas, LONGEST_SIDE);
}

export function blankCanvas({ width, height }: DOMRect): HTMLCanvasElement {
  const canvas = Object.assign(h("canvas", {}), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  return copyTo(h("canvas", {}), canvas, LONGEST_SIDE);
}

/** A canvas, since the app's CSP may forbid `data:` images. */
export function thumbnail({ data }: Picture): HTMLCanvasElement {
  const canvas = h("canvas", {});
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  void createImageBitmap(new Blob([bytes])).then((bitmap) => copyTo(canvas, bitmap, 96));
  return canvas;
}

function copyTo(canvas: HTMLCanvasElement, source: HTMLCanvasElement | ImageBitmap, side: number): HTMLCanvasElement {
  const scale = Math.min(1, side / Math.max(source.width, source.height));
  Object.assign(canvas, { width: Math.ceil(source.width * scale), height: Math.ceil(source.height * scale) });
  canvas.getContext("2d")?.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

export function encode(canvas: HTMLCanvasElement): string {
  const png = canvas.toDataURL("image/png");
  const url = png.length <= LARGEST_PNG ? png : canvas.toDataURL("image/jpeg", 0.8);
  return url.slice(url.indexOf(",") + 1);
}
