// Redraws the page from its DOM.

import type { LeftOut, Screenshot } from "@wire/reading";
import { DRAWING_HELPER } from "../core/address";
import { nativeFetch } from "../core/native";
import { describe } from "../dom/describe";
import { type Framing, frame, type Subject } from "./area";
import { fetchThrough } from "./fetch";
import { GREY_IMAGE, render } from "./render";
import type { Differences } from "./undrawable";

/** Some clients take no result over 1 MB. */
const PNG_CHARACTERS = 900_000;

export interface Drawing {
  canvas: HTMLCanvasElement;
  /** Image pixels per CSS pixel. */
  scale: number;
  leftOut: LeftOut[];
}

let previous: Promise<unknown> = Promise.resolve();

export async function screenshot(subject: Subject): Promise<Screenshot> {
  const { canvas, scale, leftOut } = await draw(subject);
  const png = canvas.toDataURL("image/png");
  const image = png.length <= PNG_CHARACTERS ? png : canvas.toDataURL("image/jpeg", 0.8);
  return { image, width: canvas.width, height: canvas.height, scale, leftOut };
}

/** One at a time, since the library keeps its working state in the page. */
export function draw(subject: Subject): Promise<Drawing> {
  const drawn = previous.then(() => drawNow(frame(subject)));
  previous = drawn.catch(() => {});
  return drawn;
}

async function drawNow(framing: Framing): Promise<Drawing> {
  const unread = new Set<string>();
  fetchThrough(async (url, options) => {
    const response = await nativeFetch(url, options).catch(() => undefined);
    if (response?.ok) return response;
    // The library remembers a failure and would not ask again, so that the next picture could not report it.
    unread.add(String(url));
    return new Response(GREY_IMAGE, { headers: { "content-type": "image/svg+xml" } });
  });
  try {
    const differences: Differences = new Map();
    const canvas = await render(framing, differences);
    const resources = Array.from(unread, (what) => ({ what, why: "it did not load, or CORS forbids reading it" }));
    const elements = Array.from(differences, ([element, why]) => ({ what: describe(element), why }));
    return { canvas, scale: framing.scale, leftOut: [...resources, ...elements] };
  } catch (error) {
    throw new Error(
      `The page could not be drawn (${error}). If it has a Content-Security-Policy, its img-src must allow data:, or through the proxy its frame-src 'self'. snapshot and inspect_element work without.`,
    );
  } finally {
    for (const helper of document.querySelectorAll(`[${DRAWING_HELPER}]`)) helper.remove();
  }
}
