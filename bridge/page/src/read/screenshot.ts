// screenshot. The drawing library loads on first use.

import type { Screenshot, TakeScreenshot } from "@wire/reading";
import { findOne } from "../dom/find";

export async function screenshot({ selector, fullPage }: TakeScreenshot): Promise<Screenshot> {
  const subject = selector ? findOne(selector) : fullPage ? "page" : "viewport";
  return (await import("../screenshot")).screenshot(subject);
}
