// A page's Content Security Policy may forbid `data:` images. A frame that the hub serves has no policy, and through
// the proxy it has the page's origin, so the page's own policy stays as it is.

import { DRAWING_HELPER } from "../core/address";

export async function drawInFrame(
  svgUrl: string,
  size: { width: number; height: number },
  background: string,
): Promise<HTMLCanvasElement> {
  const address = new URL("render-frame.html", import.meta.url);
  if (address.origin !== location.origin) throw new Error("its image was refused");
  const frame = Object.assign(document.createElement("iframe"), { src: address.href, hidden: true });
  // So that it counts as Tabwire's own, and is removed with the library's helpers.
  frame.setAttribute(DRAWING_HELPER, "");
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.documentElement.append(frame);
  });
  const image = frame.contentDocument?.createElement("img");
  if (!image) throw new Error("its image and its frame were refused");
  await new Promise((resolve, reject) => {
    Object.assign(image, { onload: resolve, onerror: () => reject(new Error("its image was refused")), src: svgUrl });
  });
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, size.width, size.height);
  context.drawImage(image, 0, 0, size.width, size.height);
  return canvas;
}
