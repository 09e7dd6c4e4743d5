// Elements whose content no script can read, so that no redraw can show it.

import type { LeftOut } from "@wire/reading";
import { describe } from "../dom/describe";
import { isFrame, rootsBelow } from "../dom/tree";
import { rectOf } from "../dom/visibility";
import type { Area } from "./area";

const EMBEDDING = "iframe,frame,canvas,video,embed,object";
const PROBE_SIDE = 64;

export function undrawable(root: Element, area: Area): LeftOut[] {
  const embedded = [root, ...rootsBelow(root)].flatMap((at) => [...at.querySelectorAll(EMBEDDING)]);
  return [root, ...embedded].flatMap((element) => {
    const why = showsIn(area, element) && whyUnreadable(element);
    return why ? [{ what: describe(element), why }] : [];
  });
}

function showsIn({ x, y, width, height }: Area, element: Element): boolean {
  const rect = rectOf(element);
  const overlaps = rect.right > x && rect.left < x + width && rect.bottom > y && rect.top < y + height;
  return overlaps && rect.width * rect.height > 0 && element.checkVisibility({ visibilityProperty: true });
}

function whyUnreadable(element: Element): string | undefined {
  if (isFrame(element)) return element.contentDocument ? undefined : "a frame of another origin";
  if (/^(embed|object)$/.test(element.localName)) return "embedded content";
  if (!/^(canvas|video)$/.test(element.localName)) return undefined;
  const probe = new OffscreenCanvas(PROBE_SIDE, PROBE_SIDE).getContext("2d");
  try {
    probe?.drawImage(element as HTMLCanvasElement, 0, 0, PROBE_SIDE, PROBE_SIDE);
    const isBlank = probe?.getImageData(0, 0, PROBE_SIDE, PROBE_SIDE).data.every((byte) => byte === 0);
    return isBlank ? "it reads as blank, as WebGL does between frames" : undefined;
  } catch {
    return "it shows content of another origin";
  }
}
