// Lets the user choose one of the app's elements, with the pointer or with keys. The app sees none of it.

import { isOwnNode } from "../../core/address";
import { describe } from "../../dom/describe";
import { childrenOf, contains, isElement, lineage, parentOf, styleOf } from "../../dom/tree";
import { hidingOf, rectOf } from "../../dom/visibility";
import { h, isTab, on } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { hint, neighbourIn, runOverlay, trackingBox } from "./overlay";
import { PickTargets } from "./pick-targets";

export function pickElement(layer: Layer): Promise<Element | undefined> {
  return runOverlay<Element>(layer, (surface, finish) => {
    const targets = new PickTargets(layer);
    /** The element that the user went to, then each ancestor that they have stepped up to. */
    let path: Element[] = [];
    let pointer = "";
    const tag = h("span", { role: "status" });
    const choose = (next: Element[]): void => {
      path = next;
      const chosen = path.at(-1);
      tag.textContent = chosen ? describe(chosen) : "";
    };
    const pointAt = ({ clientX: x, clientY: y }: MouseEvent): void => {
      pointer = `${x},${y}`;
      const element = targets.at({ x, y });
      if (element !== path[0]) choose(element ? [element] : []);
    };
    const first = startOf(targets, layer.appFocus);
    choose(first ? [first] : []);
    surface.append(hint("Click an element.", { Tab: "next", "↑ ↓": "wider, narrower", Enter: "picks" }));
    trackingBox(surface, "", () => path.map(rectOf).at(-1)).append(tag);
    // WebKit repeats the last move after each scroll, which would undo what a key chose.
    on(surface, "pointermove", (event) => pointer !== `${event.clientX},${event.clientY}` && pointAt(event));
    on(surface, "click", (event) => {
      pointAt(event);
      finish(path.at(-1));
    });
    on(surface, "keydown", (event) => {
      const next = pathAfterKey(path, event, targets);
      if (next) {
        choose(next);
        next.at(-1)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      } else if (event.key === "Enter" || event.key === " ") finish(path.at(-1));
      else return;
      event.preventDefault();
    });
    surface.addEventListener("wheel", (event) => scrollInside(path[0], event), { passive: false });
  });
}

/** The app's focused element, else the first in view. */
function startOf(targets: PickTargets, focused: Element | undefined): Element | undefined {
  const inView = targets.inOrder().filter((element) => {
    const { top, bottom } = rectOf(element);
    return bottom > 0 && top < innerHeight;
  });
  return inView.find((element) => element === focused) ?? inView[0];
}

/** Nothing for a key that does not move the choice. */
function pathAfterKey(path: Element[], event: KeyboardEvent, targets: PickTargets): Element[] | undefined {
  const key = isTab(event) ? "Tab" : event.key;
  const chosen = path.at(-1);
  const parent = chosen && parentOf(chosen);
  const goTo = (element: Element | undefined): Element[] => (element ? [element] : path);
  switch (key) {
    case "Tab": {
      const all = targets.inOrder();
      const from =
        all.find((element) => element === path[0]) ?? all.find((element) => chosen && contains(chosen, element));
      return goTo(neighbourIn(all, from, event.shiftKey ? -1 : 1));
    }
    case "ArrowUp":
      return parent ? [...path, parent] : path;
    case "ArrowDown":
      return path.length > 1 ? path.slice(0, -1) : goTo(shownChildrenOf(chosen)[0]);
    case "ArrowLeft":
    case "ArrowRight":
      return goTo(neighbourIn(shownChildrenOf(parent), chosen, key === "ArrowLeft" ? -1 : 1));
    default:
      return undefined;
  }
}

function shownChildrenOf(parent: Element | null | undefined): Element[] {
  const children = parent ? childrenOf(parent).filter(isElement) : [];
  return children.filter((child) => !isOwnNode(child) && !hidingOf(child));
}

/** The overlay receives the wheel events, and the browser would scroll only the page itself. */
function scrollInside(element: Element | undefined, wheel: WheelEvent): void {
  for (const ancestor of element ? lineage(element) : []) {
    const { scrollLeft, scrollTop } = ancestor;
    if (!/auto|scroll/.test(styleOf(ancestor).overflow)) continue;
    ancestor.scrollBy({ left: wheel.deltaX, top: wheel.deltaY, behavior: "instant" });
    if (ancestor.scrollLeft === scrollLeft && ancestor.scrollTop === scrollTop) continue;
    wheel.preventDefault();
    return;
  }
}
