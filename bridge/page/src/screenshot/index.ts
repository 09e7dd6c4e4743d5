// Redraws the page from its DOM.

import type { Screenshot } from "@wire/reading";
import { snapdom } from "@zumer/snapdom";
import { DRAWING_HELPER } from "../core/address";
import { nativeFetch } from "../core/native";
import { lineage, styleOf } from "../dom/tree";
import { type Framing, frame, type Subject } from "./area";
import { corrections } from "./corrections";
import { fetchThrough } from "./fetch";
import { offscreenSiblings } from "./offscreen-siblings";
import { drawInFrame } from "./render-frame";
import { undrawable } from "./undrawable";

/** Some clients take no result over 1 MB. */
const PNG_CHARACTERS = 900_000;
const GREY = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="#ccc"/></svg>';

export interface Drawing extends Framing {
  canvas: HTMLCanvasElement;
  /** The images, fonts and style sheets that could not be read. */
  unread: Set<string>;
}

let previous: Promise<unknown> = Promise.resolve();

export async function screenshot(subject: Subject): Promise<Screenshot> {
  const { canvas, unread, root, area, scale } = await draw(subject);
  const png = canvas.toDataURL("image/png");
  const resources = Array.from(unread, (what) => ({ what, why: "it did not load, or CORS forbids reading it" }));
  return {
    image: png.length <= PNG_CHARACTERS ? png : canvas.toDataURL("image/jpeg", 0.8),
    width: canvas.width,
    height: canvas.height,
    scale,
    leftOut: [...resources, ...undrawable(root, area)],
  };
}

/** One at a time, since the library keeps its working state in the page. */
export function draw(subject: Subject): Promise<Drawing> {
  const drawn = previous.then(() => drawNow(frame(subject)));
  previous = drawn.catch(() => {});
  return drawn;
}

async function drawNow({ root, area, scale }: Framing): Promise<Drawing> {
  const unread = new Set<string>();
  fetchThrough(async (url, options) => {
    const response = await nativeFetch(url, options).catch(() => undefined);
    if (response?.ok) return response;
    // The library remembers a failure and would not ask again, so that the next picture could not report it.
    unread.add(String(url));
    return new Response(GREY, { headers: { "content-type": "image/svg+xml" } });
  });
  const pixels = (side: number): number => Math.max(1, Math.round(side * scale));
  const offscreen = root === document.documentElement ? offscreenSiblings(area) : undefined;
  try {
    const drawing = await snapdom(root, {
      clip: root === document.documentElement ? { ...area, x: area.x + scrollX, y: area.y + scrollY } : null,
      // Nothing from an earlier picture may be reused: styles and images change while one develops.
      cache: "disabled",
      invalidate: true,
      dpr: 1,
      plugins: offscreen ? [corrections, offscreen.plugin] : [corrections],
      ...(offscreen?.leftOut.size
        ? { filter: (element) => !offscreen.leftOut.has(element), filterMode: "remove" }
        : {}),
    });
    const size = { width: pixels(area.width), height: pixels(area.height) };
    const backgroundColor = backgroundBehind(root);
    const canvas = await drawing
      .toCanvas({ ...size, dpr: 1, backgroundColor })
      .catch(() => drawInFrame(drawing.url, size, backgroundColor));
    return { canvas, unread, root, area, scale };
  } catch (error) {
    throw new Error(
      `The page could not be drawn (${error}). If it has a Content-Security-Policy, its img-src must allow data:, or through the proxy its frame-src 'self'. snapshot and inspect_element work without.`,
    );
  } finally {
    for (const helper of document.querySelectorAll(`[${DRAWING_HELPER}]`)) helper.remove();
  }
}

/** The colour behind an element: the nearest that is painted, else the browser's own. */
function backgroundBehind(element: Element): string {
  const colours = [...lineage(element), document.body].map((at) => at && styleOf(at).backgroundColor);
  const { colorScheme } = styleOf(document.documentElement);
  const isDark =
    /dark/.test(colorScheme) && (!/light/.test(colorScheme) || matchMedia("(prefers-color-scheme:dark)").matches);
  return colours.find((colour) => colour && !/^rgba|\//.test(colour)) ?? (isDark ? "#121212" : "#fff");
}
