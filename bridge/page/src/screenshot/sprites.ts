// An image loads no other file, so the shapes that <use href="sprite.svg#name"> points to are put in the copy.

import { type PageCopy, SVG_NAMESPACE } from "./copy";
import { fetch } from "./fetch";

const XLINK_NAMESPACE = "http://www.w3.org/1999/xlink";

export async function inlineSprites({ root, originals }: PageCopy): Promise<void> {
  const files = new Map<string, Promise<Document>>();
  const shapes = new Map<string, string>();
  const definitions = document.createElementNS(SVG_NAMESPACE, "svg");
  definitions.style.cssText = "position:absolute;width:0;height:0;overflow:hidden";
  for (const use of root.querySelectorAll("use")) {
    const reference = use.href.baseVal;
    if (!/^[^#]+#/.test(reference)) continue;
    const url = new URL(reference, originals.get(use)?.baseURI ?? document.baseURI).href;
    const [file = "", name = ""] = url.split("#");
    if (!shapes.has(url)) {
      if (!files.has(file)) files.set(file, read(file));
      const shape = (await files.get(file))?.getElementById(name)?.cloneNode(true) as Element | undefined;
      if (!shape) continue;
      shape.id = `sprite-${shapes.size}`;
      shapes.set(url, shape.id);
      definitions.append(shape);
    }
    use.removeAttributeNS(XLINK_NAMESPACE, "href");
    use.setAttribute("href", `#${shapes.get(url)}`);
  }
  if (shapes.size > 0) root.append(definitions);
}

async function read(file: string): Promise<Document> {
  return new DOMParser().parseFromString(await (await fetch(file)).text(), "image/svg+xml");
}
