// The pixels of canvases and videos.

import { setTimer } from "../core/native";

const PROBE_SIDE = 64;
/** A hidden tab has no frames. */
const FRAME_WAIT_MS = 100;

export type Pixels = { url: string } | { why: string };

export async function pixelsOf(element: HTMLCanvasElement | HTMLVideoElement): Promise<Pixels> {
  try {
    if ("videoWidth" in element) return videoPixels(element);
    // WebGL discards its picture once it is shown. An app that animates has drawn the next one by then.
    if (isBlank(element) && !document.hidden) await nextFrame(element);
    return isBlank(element) ? { why: "it reads as blank, as WebGL does between frames" } : { url: element.toDataURL() };
  } catch {
    return { why: "it shows content of another origin" };
  }
}

function videoPixels(video: HTMLVideoElement): Pixels {
  const { videoWidth, videoHeight, poster, paused, currentTime, played } = video;
  if (poster && (!videoWidth || (paused && currentTime === 0 && played.length === 0))) return { url: poster };
  if (!videoWidth) return { why: "it has no picture yet" };
  const canvas = Object.assign(document.createElement("canvas"), { width: videoWidth, height: videoHeight });
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  return { url: canvas.toDataURL("image/jpeg", 0.95) };
}

/** A discarded picture is transparent, or black where the context has no alpha channel. */
function isBlank(canvas: HTMLCanvasElement): boolean {
  if (canvas.width === 0 || canvas.height === 0) return true;
  const probe = new OffscreenCanvas(PROBE_SIDE, PROBE_SIDE).getContext("2d") as OffscreenCanvasRenderingContext2D;
  probe.imageSmoothingQuality = "high";
  probe.drawImage(canvas, 0, 0, PROBE_SIDE, PROBE_SIDE);
  const { data } = probe.getImageData(0, 0, PROBE_SIDE, PROBE_SIDE);
  return data.every((byte, index) => byte === (index % 4 === 3 ? data[3] : 0));
}

function nextFrame(element: Element): Promise<unknown> {
  return new Promise((resolve) => {
    element.ownerDocument.defaultView?.requestAnimationFrame(resolve);
    setTimer(resolve, FRAME_WAIT_MS);
  });
}
