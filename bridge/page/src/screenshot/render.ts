// Draws one document, or one element of it: the library copies it, Tabwire corrects the copy, and the browser paints
// the copy as an image.

import { type CaptureContext, type SnapdomPlugin, snapdom } from "@zumer/snapdom";
import { isFrame, styleOf } from "../dom/tree";
import { align } from "./alignment";
import { type Framing, overlap, sampleElements } from "./area";
import { applyFilters, CAN_FILTER, type Layer, layersOf, RULES_MARK, usesBackdropFilter } from "./backdrop-filter";
import { colourBehind, isDark, spreadBackground, windowColour } from "./background";
import { holdLayout } from "./content-visibility";
import { type PageCopy, restoreStyles } from "./copy";
import {
  correctControls,
  imageRules,
  keepMargins,
  removeHandlers,
  replacementFor,
  restoreSkippedStyles,
  showsPixels,
} from "./corrections";
import { type Pixels, pixelsOf } from "./media";
import { restoreNativeLook } from "./native-look";
import { offscreenSiblings } from "./offscreen-siblings";
import { restoreStructure } from "./positioning";
import { rasterize } from "./rasterize";
import { hideAbsentScrollBars } from "./scroll-bars";
import { inlineSprites } from "./sprites";
import { raiseTopLayer } from "./top-layer";
import { layOut } from "./trial-layout";
import { type Differences, listMissingFonts, listSkipped, listUndrawable } from "./undrawable";

export const GREY_IMAGE =
  '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="#ccc"/></svg>';
/** A physical property has the same computed value as each, so that reading it only costs time. */
const LOGICAL_PROPERTY = /(^|-)(inline|block)(-|$)/;
const EMPTY_IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"/>';

/** Adds to `differences` whatever shows in the area and is not drawn as it looks. */
export async function render(framing: Framing, differences: Differences): Promise<HTMLCanvasElement> {
  const { root, area } = framing;
  const owner = root.ownerDocument;
  const view = owner.defaultView ?? window;
  const offscreen = isWholeDocument(root) ? offscreenSiblings(owner, area) : undefined;
  const corrections = new Corrections(framing);
  const drawing = await snapdom(root, {
    clip: isWholeDocument(root) ? { ...area, x: area.x + view.scrollX, y: area.y + view.scrollY } : null,
    // Nothing from an earlier picture may be reused: styles and images change while one develops.
    cache: "disabled",
    invalidate: true,
    excludeStyleProps: LOGICAL_PROPERTY,
    dpr: 1,
    // A field's selection would be measured with its real value, which may be secret.
    captureSelection: !owner.activeElement?.matches("input,textarea") && owner.getSelection()?.type === "Range",
    plugins: offscreen ? [offscreen.plugin, corrections] : [corrections],
    ...(offscreen?.leftOut.size ? { filter: (element) => !offscreen.leftOut.has(element), filterMode: "remove" } : {}),
  }).finally(() => corrections.releaseLayout?.());
  // In the order of the document.
  for (const element of [...corrections.boxes.keys(), ...corrections.differences.keys()]) {
    const why = corrections.differences.get(element);
    if (!why) continue;
    const isInArea = element.ownerDocument !== owner || overlap(element.getBoundingClientRect(), area);
    if (isInArea && element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) {
      differences.set(element, why);
    }
  }
  const options = { ...sizeOf(framing), dpr: 1, backgroundColor: backgroundOf(root) };
  // A PNG without an alpha channel is quicker to encode.
  const canvas = document.createElement("canvas");
  canvas.getContext("2d", { alpha: options.backgroundColor === "transparent", willReadFrequently: true });
  return drawing.toCanvas({ ...options, canvas }).catch(() => rasterize(drawing.url, options, options.backgroundColor));
}

/** The library calls these in the order that they stand in. */
class Corrections implements SnapdomPlugin {
  readonly name = "tabwire";
  readonly differences: Differences = new Map();
  releaseLayout: (() => void) | undefined;
  private readonly framing: Framing;
  readonly boxes = new Map<Element, DOMRect>();
  private page!: PageCopy;
  private sampled: Element[] = [];
  private layers: Layer[] = [];

  constructor(framing: Framing) {
    this.framing = framing;
  }

  beforeClone = (): void => {
    const { root, area } = this.framing;
    this.sampled = sampleElements(area, root.ownerDocument);
    this.releaseLayout = holdLayout(root.ownerDocument, area, this.sampled);
  };

  resolveNode = (element: Element): HTMLElement | null | undefined => {
    const replacement = replacementFor(element);
    if (replacement !== null) this.boxes.set(element, element.getBoundingClientRect());
    return replacement;
  };

  afterClone = async ({ clone, nodeMap }: CaptureContext): Promise<void> => {
    const { root } = this.framing;
    const libraryMap = nodeMap as Map<HTMLElement, HTMLElement>;
    const copies = new Map(Array.from(libraryMap, ([copy, original]) => [original, copy]));
    const page = { root: clone as HTMLElement, originals: new Map(libraryMap), copies, boxes: this.boxes };
    this.page = page;
    removeHandlers(page);
    restoreSkippedStyles(page);
    correctControls(page);
    hideAbsentScrollBars(page);
    restoreStructure(page);
    listUndrawable(page, this.differences);
    if (isWholeDocument(root)) {
      keepMargins(page);
      raiseTopLayer(page);
      listSkipped(page, this.sampled, this.differences);
      // It stands for the viewport too: it holds fixed elements, and no margin collapses through it.
      page.root.style.contain = "layout";
    }
    for (const [copy, original] of libraryMap) {
      // The library's own version of the filter copies the whole page again for each element, and misses what follows it.
      if (hasBackdropFilter(original)) libraryMap.delete(copy);
    }
    await Promise.all([this.fillImages(), inlineSprites(page)]);
  };

  beforeRender = (context: CaptureContext): void => {
    const { page, differences } = this;
    const { root, area } = this.framing;
    listMissingFonts(page, context.fontsCSS ?? "", differences);
    const origin = this.boxes.get(root) as DOMRect;
    const layout = layOut(page.root, `${context.baseCSS}${context.classCSS}`, root.ownerDocument);
    try {
      restoreNativeLook(page, layout);
      // An element that is drawn alone lacks the transforms around it, so that its boxes cannot be compared.
      const isComparable = isWholeDocument(root) || Math.abs(origin.width - (root as HTMLElement).offsetWidth) < 1;
      const misplaced = isComparable ? align(page, layout, area) : [];
      for (const element of misplaced) differences.set(element, "its size or place is wrong");
      if (usesBackdropFilter(page.root, context.classCSS ?? "")) {
        this.layers = layersOf(layout, { x: area.x - origin.x, y: area.y - origin.y });
      }
    } finally {
      layout.remove();
    }
    if (isWholeDocument(root)) spreadBackground(page, area);
    context.classCSS += imageRules(root) + RULES_MARK;
  };

  afterRender = async (context: CaptureContext): Promise<void> => {
    const { framing, layers, page } = this;
    const filtered = layers.filter((layer) => layer.filter !== "none");
    if (filtered.length === 0) return;
    if (CAN_FILTER) {
      const paint = (url: string): Promise<HTMLCanvasElement> =>
        rasterize(url, sizeOf(framing), backgroundOf(framing.root));
      context.dataURL = await applyFilters(context.dataURL as string, layers, framing.area, paint);
      return;
    }
    for (const { copy } of filtered) {
      const original = page.originals.get(copy) ?? page.originals.get(copy.parentElement as Element);
      if (original) this.differences.set(original, "its backdrop-filter is left out");
    }
  };

  /** Canvases are all read at once, in the same frame. Frames are drawn in turn, as the library draws one at a time. */
  private async fillImages(): Promise<void> {
    const elements = [...this.page.copies.keys()].filter(showsPixels);
    const media = elements.filter((element) => !isFrame(element)) as (HTMLCanvasElement | HTMLVideoElement)[];
    await Promise.all(media.map(async (element) => this.fill(element, await pixelsOf(element))));
    for (const frame of elements.filter(isFrame)) this.fill(frame, await this.framePixels(frame));
  }

  private fill(element: Element, pixels: Pixels): void {
    const image = this.page.copies.get(element) as HTMLImageElement;
    restoreStyles(image, element, ["width", "height"]);
    if ("url" in pixels) {
      image.src = pixels.url;
      return;
    }
    image.src = `data:image/svg+xml,${encodeURIComponent(isFrame(element) ? GREY_IMAGE : EMPTY_IMAGE)}`;
    this.differences.set(element, pixels.why);
  }

  private async framePixels(frame: HTMLIFrameElement): Promise<Pixels> {
    const root = frame.contentDocument?.documentElement;
    if (!root) return { why: "a frame of another origin" };
    const { innerWidth, innerHeight } = frame.contentWindow as Window;
    if (innerWidth * innerHeight === 0) return { why: "it is empty" };
    const area = { x: 0, y: 0, width: innerWidth, height: innerHeight };
    const canvas = await render({ root, area, scale: this.framing.scale }, this.differences);
    return { url: canvas.toDataURL() };
  }
}

function isWholeDocument(root: Element): boolean {
  return root === root.ownerDocument.documentElement;
}

function hasBackdropFilter(element: Element): boolean {
  return (styleOf(element).backdropFilter || "none") !== "none";
}

function sizeOf({ area, scale }: Framing): { width: number; height: number } {
  const pixels = (side: number): number => Math.max(1, Math.round(side * scale));
  return { width: pixels(area.width), height: pixels(area.height) };
}

/** A frame is transparent, unless its colour scheme differs from that around it. */
function backgroundOf(root: Element): string {
  if (!isWholeDocument(root)) return colourBehind(root);
  const frame = root.ownerDocument === document ? null : root.ownerDocument.defaultView?.frameElement;
  return frame && isDark(frame) === isDark(root) ? "transparent" : windowColour(root.ownerDocument);
}
