// An image always has classic scroll bars, with the thumb at the start, whatever the screen has.

import { styleOf } from "../dom/tree";
import { isDark } from "./background";
import { type PageCopy, styledDiv } from "./copy";

/** The room that an element's vertical and horizontal bars take. Overlay bars take none, and are hidden at rest. */
function thicknessOf(element: HTMLElement): [number, number] {
  const { borderRightWidth, borderLeftWidth, borderTopWidth, borderBottomWidth } = styleOf(element);
  const between = (outer: number, inner: number, ...borders: string[]): number => {
    const room = borders.reduce((rest, border) => rest - Number.parseFloat(border), outer - inner);
    return room > 1 ? room : 0;
  };
  return [
    between(element.offsetWidth, element.clientWidth, borderLeftWidth, borderRightWidth),
    between(element.offsetHeight, element.clientHeight, borderTopWidth, borderBottomWidth),
  ];
}

export function hideAbsentScrollBars({ originals }: PageCopy): void {
  for (const [copy, original] of originals as Map<HTMLElement, HTMLElement>) {
    if (!/auto|scroll/.test(styleOf(original).overflow)) continue;
    if (!thicknessOf(original).some(Boolean)) copy.style.scrollbarWidth = "none";
  }
}

/** Plain bars for a scrolled element, in a box that belongs at the end of its content. */
export function scrollBarsOf(element: HTMLElement): HTMLElement {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight, scrollLeft, scrollTop } = element;
  const { paddingLeft, paddingBottom, direction } = styleOf(element);
  const [across, down] = thicknessOf(element);
  const [track, thumb] = isDark(element) ? ["#2c2c2c", "#9f9f9f"] : ["#fcfcfc", "#8b8b8b"];
  const bars = styledDiv(`all:initial;display:block;position:relative;left:-${paddingLeft};top:${paddingBottom}`);
  const addBar = (box: string, toward: string, scrolled: number, shown: number, whole: number): void => {
    // A reversed or right-to-left element counts back from its end.
    const start = ((scrolled < 0 ? whole - shown + scrolled : scrolled) / whole) * 100;
    const stops = `${track} ${start}%,${thumb} 0 ${start + (shown / whole) * 100}%,${track} 0`;
    bars.append(
      styledDiv(`all:initial;position:absolute;box-sizing:border-box;${box};border:3px solid ${track};
        background:linear-gradient(to ${toward},${stops})`),
    );
  };
  if (across) {
    const box = `left:${direction === "rtl" ? 0 : clientWidth}px;bottom:0;width:${across}px;height:${clientHeight}px`;
    addBar(box, "bottom", scrollTop, clientHeight, scrollHeight);
  }
  if (down)
    addBar(`left:0;top:0;width:${clientWidth}px;height:${down}px`, "right", scrollLeft, clientWidth, scrollWidth);
  return bars;
}
