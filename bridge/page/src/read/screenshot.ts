// screenshot. The drawing is in a module that loads on first use.

import type { Screenshot, TakeScreenshot } from "@wire/reading";
import { loadModule } from "../core/lazy";
import { nativeFetch } from "../core/native";
import { findOne } from "../dom/find";
import type { Area } from "../screenshot/area";

type Drawer = typeof import("../lazy/screenshot");

export async function screenshot({ selector, fullPage }: TakeScreenshot): Promise<Screenshot> {
  const subject = selector ? findOne(selector) : fullPage ? "page" : "viewport";
  return (await loadModule<Drawer>("screenshot")).screenshot(subject, nativeFetch);
}

/** Draws a part of the viewport, without Tabwire's own elements. The canvas may be denser or smaller than the area. */
export async function drawArea(area: Area): Promise<HTMLCanvasElement> {
  return (await (await loadModule<Drawer>("screenshot")).draw(area, nativeFetch)).canvas;
}
