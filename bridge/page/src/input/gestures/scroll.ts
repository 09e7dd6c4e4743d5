// Scrolls an element into view, or scrolls what it lies in.

import { turn } from "../../core/turns";
import { describe } from "../../dom/describe";
import { lineage, styleOf } from "../../dom/tree";
import type { Step } from "../step";

/** Leaves a little of the last screenful in view, as Page Down does. */
const PAGE_SHARE = 0.9;

function scrolls(element: Element, sideways: boolean): boolean {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight, ownerDocument } = element;
  if (sideways ? scrollWidth <= clientWidth : scrollHeight <= clientHeight) return false;
  return (
    element === ownerDocument.scrollingElement ||
    /auto|scroll/.test(styleOf(element)[sideways ? "overflowX" : "overflowY"])
  );
}

function distanceOf(way: string, { scrollHeight, clientWidth, clientHeight }: Element): number {
  const distances: Record<string, number> = {
    top: -scrollHeight,
    bottom: scrollHeight,
    up: -clientHeight * PAGE_SHARE,
    down: clientHeight * PAGE_SHARE,
    left: -clientWidth * PAGE_SHARE,
    right: clientWidth * PAGE_SHARE,
  };
  return distances[way] ?? Number(way);
}

export async function scroll({ element, selector, value, work }: Step): Promise<undefined> {
  const page = document.scrollingElement ?? document.documentElement;
  const sideways = value === "left" || value === "right";
  const chain = selector === null ? [page] : lineage(element);
  const places = chain.map(({ scrollLeft, scrollTop }) => `${scrollLeft} ${scrollTop}`);
  if (value === null) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else {
    const scroller = chain.find((at) => scrolls(at, sideways)) ?? page;
    scroller.scrollBy({ [sideways ? "left" : "top"]: distanceOf(value, scroller), behavior: "instant" });
  }

  const moved = chain.filter(({ scrollLeft, scrollTop }, index) => `${scrollLeft} ${scrollTop}` !== places[index]);
  if (moved.length === 0) work.notes.add("nothing scrolled: it is there already, or has no more to show");
  for (const scroller of moved) {
    const isPage = scroller === scroller.ownerDocument.scrollingElement;
    const [at, end] = sideways
      ? [scroller.scrollLeft, scroller.scrollWidth - scroller.clientWidth]
      : [scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight];
    work.notes.add(`scrolled ${scroller === page ? "the page" : describe(scroller)} to ${Math.round(at)} of ${end} px`);
    // The browser's own event comes with the next frame, which a hidden tab never draws.
    if (document.hidden)
      (isPage ? scroller.ownerDocument : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  }
  if (moved.length === 0 || document.hidden) return;
  // Scroll handlers and intersection observers run with that frame. The hub's timeout bounds the wait.
  const end = work.begin({ label: "the frame that follows the scroll" });
  requestAnimationFrame(() => turn().then(end));
}
