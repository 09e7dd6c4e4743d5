// What an action makes the browser load: scripts, stylesheets, images, frames and modules.

import { isToolingUrl } from "../../core/address";
import { isElement, isFrame, isTooling } from "../../dom/tree";
import { beginJob, shortUrl } from "../causes";
import { replaceProperty, type Undo } from "../patches";
import type { Outlook } from "../work";

const LOADERS = "script[src],link[href],img,iframe";
/** For one batch of mutations. */
const MAX_FOLLOWED = 100;
const SCRIPT_TYPE = /^(|module|(text|application)\/javascript)$/i;

/** The URLs of the script elements that the document has had. */
const earlierScripts = new Set<string>();
/** By URL, for the latest action. */
const scriptEndings = new Map<string, () => void>();

export function noteScriptElements(): void {
  scriptEndings.clear();
  for (const { src } of document.scripts) earlierScripts.add(src);
}

/** How sure the element is to fire `load` or `error`. Nothing if it will not. */
function outlookOf(element: Element): Outlook | undefined {
  if (element.localName === "script") {
    const { type, noModule, async } = element as HTMLScriptElement;
    if (noModule || !SCRIPT_TYPE.test(type)) return undefined;
    // One that innerHTML made never loads. Only in Firefox is it `async` with no attribute, as `createElement`'s is.
    return async && !element.hasAttribute("async") ? "ends" : "uncertain";
  }
  if (element.localName === "link") {
    const { rel, sheet, disabled } = element as HTMLLinkElement;
    return /^(stylesheet|modulepreload)$/.test(rel) && !sheet && !disabled ? "uncertain" : undefined;
  }
  if (element.getAttribute("loading") === "lazy") return undefined;
  if (isFrame(element)) return element.srcdoc || /^(https?|blob|data):/.test(element.src) ? "uncertain" : undefined;
  return (element as HTMLImageElement).complete ? undefined : "uncertain";
}

export function followLoad(element: Element, outlook = outlookOf(element)): void {
  if (!outlook || isTooling(element)) return;
  const { src, href } = element as { src?: string; href?: string };
  const url = src ?? href ?? "";
  if (isToolingUrl(url)) return;
  // Routers that swap the document put its scripts back, and most of those do not load again.
  const mayBeInert = element.localName === "script" && earlierScripts.has(url);
  const label = mayBeInert ? "" : `<${element.localName}> ${shortUrl(url)}`.trim();
  const end = beginJob({ label, outlook: mayBeInert ? "uncertain" : outlook });
  if (!end) return;
  for (const type of ["load", "error"]) element.addEventListener(type, end, { once: true });
  if (element.localName !== "script") return;
  // To run a script that will not load, routers replace it by a copy.
  scriptEndings.get(url)?.();
  scriptEndings.set(url, end);
}

/** For mutations that the action caused. */
export function followLoadsIn(records: MutationRecord[]): void {
  // Until then the document's load event waits for them.
  if (document.readyState !== "complete") return;
  const loaders = new Set<Element>();
  for (const { target, attributeName, addedNodes } of records) {
    if (attributeName && /^(src|srcset|srcdoc|href)$/.test(attributeName)) {
      if ((target as Element).matches(LOADERS)) loaders.add(target as Element);
    }
    for (const node of addedNodes) {
      if (!isElement(node)) continue;
      if (node.matches(LOADERS)) loaders.add(node);
      else if (node.firstElementChild) for (const inner of node.querySelectorAll(LOADERS)) loaders.add(inner);
    }
  }
  for (const element of [...loaders].slice(0, MAX_FOLLOWED)) if (element.isConnected) followLoad(element);
}

/** An image that is preloaded is in no document, so no mutation tells of it. */
export function watchDetachedImages(): Undo {
  const { prototype } = HTMLImageElement;
  const original = Object.getOwnPropertyDescriptor(prototype, "src")?.set ?? (() => {});
  const set = new Proxy(original, {
    apply(setSource, image: HTMLImageElement, args) {
      Reflect.apply(setSource, image, args);
      if (!image.isConnected) followLoad(image, image.onload || image.onerror ? "uncertain" : "background");
    },
  });
  return replaceProperty(prototype, "src", { set });
}

/** Tells of each script that has arrived. A module's imports are asked for only then, so more may follow. */
export function watchScriptArrivals(arrived: () => void): Undo {
  const paths = new Set<string>();
  const observer = new PerformanceObserver((list) => {
    for (const { name, initiatorType } of list.getEntries() as PerformanceResourceTiming[]) {
      const path = name.replace(/\?.*/, "");
      const isScript = initiatorType === "script" || (/^(link|other)$/.test(initiatorType) && /\.m?js$/.test(path));
      if (!isScript || isToolingUrl(name) || paths.has(path)) continue;
      paths.add(path);
      arrived();
    }
  });
  observer.observe({ type: "resource" });
  return () => observer.disconnect();
}
