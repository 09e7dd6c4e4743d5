// Paints an SVG image on a canvas.

import { DRAWING_HELPER } from "../core/address";

export async function rasterize(
  svgUrl: string,
  { width, height }: { width: number; height: number },
  background: string,
): Promise<HTMLCanvasElement> {
  const image = await load(svgUrl, document).catch(async () => load(svgUrl, await documentWithoutPolicy()));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return canvas;
}

function load(src: string, owner: Document): Promise<HTMLImageElement> {
  const image = owner.createElement("img");
  return new Promise((resolve, reject) => {
    Object.assign(image, {
      onload: () => resolve(image),
      onerror: () => reject(new Error("its image was refused")),
      src,
    });
  });
}

/**
 * A page's Content Security Policy may forbid `data:` images. A frame that the hub serves has no policy, and through
 * the proxy it has the page's origin, so the page's own policy stays as it is.
 */
async function documentWithoutPolicy(): Promise<Document> {
  const address = new URL("render-frame.html", import.meta.url);
  if (address.origin !== location.origin) throw new Error("its image was refused");
  const frame = Object.assign(document.createElement("iframe"), { src: address.href, hidden: true });
  // So that it counts as Tabwire's own, and is removed with the library's helpers.
  frame.setAttribute(DRAWING_HELPER, "");
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.documentElement.append(frame);
  });
  if (!frame.contentDocument) throw new Error("its image and its frame were refused");
  return frame.contentDocument;
}
