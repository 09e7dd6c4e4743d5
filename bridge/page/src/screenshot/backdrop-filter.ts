// Browsers ignore `backdrop-filter` inside an image. So the page is first drawn without the elements that have one,
// and the filtered part behind each becomes its background.

import { styleOf } from "../dom/tree";
import { type Area, overlap } from "./area";
import type { TrialLayout } from "./trial-layout";

/** Stands in the image's style sheet, where the rules of each pass go. */
export const RULES_MARK = "/*backdrop-filter*/";
export const CAN_FILTER: boolean = "filter" in CanvasRenderingContext2D.prototype;
const LAYER = "data-layer";

/** An element that has a filter, or that may lie above one. */
export interface Layer {
  copy: HTMLElement;
  /** From the corner of the area. */
  box: Area;
  zIndex: number;
  filter: string;
  colour: string;
  image: string;
}

/** The filters of the page's elements are in the copy's classes. That of a `::backdrop` is on a child of its root. */
export function usesBackdropFilter(root: Element, classCss: string): boolean {
  const isFiltered = (child: Element): boolean => (child as HTMLElement).style?.backdropFilter?.includes("(");
  return /backdrop-filter:(?!none)/.test(classCss) || [...root.children].some(isFiltered);
}

/** In the order of painting, as far as the outermost z-index of each tells it. `corner` is the area's, from the root's. */
export function layersOf({ standIns }: TrialLayout, corner: { x: number; y: number }): Layer[] {
  const layers: Layer[] = [];
  const zIndexes = new Map<Element | null, number | undefined>();
  let origin: DOMRect | undefined;
  for (const [copy, standIn] of standIns) {
    origin ??= standIn.getBoundingClientRect();
    const style = styleOf(standIn);
    const own = style.position === "static" || style.zIndex === "auto" ? undefined : Number(style.zIndex);
    const zIndex = zIndexes.get(copy.parentElement) ?? own;
    zIndexes.set(copy, zIndex);
    const filter = style.backdropFilter || "none";
    if (style.visibility !== "visible" || (filter === "none" && own === undefined && style.position !== "fixed"))
      continue;
    const { x, y, width, height } = standIn.getBoundingClientRect();
    const box = { x: x - origin.x - corner.x, y: y - origin.y - corner.y, width, height };
    const image = copy.style.backgroundImage || "none";
    layers.push({ copy, box, zIndex: zIndex ?? 0, filter, colour: style.backgroundColor, image });
  }
  layers.sort((one, other) => one.zIndex - other.zIndex);
  for (const [index, { copy }] of layers.entries()) copy.setAttribute(LAYER, String(index));
  return layers;
}

/** Returns the image's URL with the filters drawn in. */
export async function applyFilters(
  url: string,
  layers: Layer[],
  { width, height }: Area,
  rasterize: (url: string) => Promise<HTMLCanvasElement>,
): Promise<string> {
  const area = { x: 0, y: 0, width, height };
  const withRules = (css: string): string => url.replace(encodeURIComponent(RULES_MARK), () => encodeURIComponent(css));
  const selector = (layer: Layer): string => `[${LAYER}="${layers.indexOf(layer)}"]`;
  const liesOver = (upper: Layer, lower: Layer): boolean =>
    layers.indexOf(upper) > layers.indexOf(lower) && overlap(upper.box, lower.box) !== undefined;
  let rules = "";
  let waiting = layers.filter((layer) => layer.filter !== "none" && overlap(layer.box, area));
  while (waiting.length > 0) {
    const pass = waiting.filter((layer) => !waiting.some((other) => liesOver(layer, other)));
    const above = layers.filter((layer) =>
      pass.some((member) => liesOver(layer, member) && !layer.copy.contains(member.copy)),
    );
    const behind = await rasterize(withRules(`${rules}${[...pass, ...above].map(selector)}{opacity:0!important}`));
    for (const layer of pass) rules += `${selector(layer)}{background:${filtered(layer, behind, area)}!important}`;
    waiting = waiting.filter((layer) => !pass.includes(layer));
  }
  return withRules(rules);
}

function filtered({ box, filter, colour, image }: Layer, behind: HTMLCanvasElement, area: Area): string {
  const part = overlap(box, area) as Area;
  const scale = behind.width / area.width;
  const [width, height] = [Math.ceil(part.width * scale), Math.ceil(part.height * scale)];
  // A blur reads beyond the edges, where browsers mirror what is inside.
  const blur = Number(/blur\(([\d.]+)px/.exec(filter)?.[1] ?? 0);
  const margin = Math.ceil(blur * 3 * scale);
  const mirrored = new OffscreenCanvas(width + 2 * margin, height + 2 * margin);
  const mirror = mirrored.getContext("2d") as OffscreenCanvasRenderingContext2D;
  for (const column of [-1, 0, 1]) {
    for (const row of [-1, 0, 1]) {
      const [x, y] = [margin + (column > 0 ? 2 * width : 0), margin + (row > 0 ? 2 * height : 0)];
      mirror.setTransform(column ? -1 : 1, 0, 0, row ? -1 : 1, x, y);
      mirror.drawImage(behind, part.x * scale, part.y * scale, width, height, 0, 0, width, height);
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.filter = filter.replace(/([\d.]+)px/g, (_, length) => `${length * scale}px`);
  context.drawImage(mirrored, -margin, -margin);
  Object.assign(context, { filter: "none", fillStyle: colour }).fillRect(0, 0, width, height);
  const percent = (length: number, whole: number): string => `${whole ? (length / whole) * 100 : 0}%`;
  const position = `${percent(part.x - box.x, box.width - part.width)} ${percent(part.y - box.y, box.height - part.height)}`;
  const size = `${percent(part.width, box.width)} ${percent(part.height, box.height)}`;
  return `${image},url(${canvas.toDataURL()}) ${position}/${size} no-repeat border-box`;
}
