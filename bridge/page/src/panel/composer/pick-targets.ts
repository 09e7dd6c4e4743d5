// Which of the app's elements the user means, by the pointer or by keys.

import { contains, lineage, styleOf, walk } from "../../dom/tree";
import { elementAt, hidingOf, type Point, rectOf } from "../../dom/visibility";
import type { Layer } from "../indicator/layer";

const CONTROL =
  "a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=tab],[role=option],[role^=menuitem]";
const GRAPHIC = "img,svg,canvas,video";
const MODAL = "dialog:modal,[aria-modal=true],[role=dialog],[role=alertdialog]";

export class PickTargets {
  /** What shows on the page but is passed over by the browser's hit test, such as a disabled button. */
  private readonly unhittable: Element[] = [];

  constructor(private readonly layer: Layer) {
    walk(document.documentElement, {
      enter: (element) => {
        const style = styleOf(element);
        if (style.display === "none") return false;
        const isSkipped = style.pointerEvents === "none" || element.closest("[inert]") !== null;
        if (isSkipped && (isContent(element) || hasBackground(style))) this.unhittable.push(element);
        return element.localName !== "svg";
      },
    });
  }

  at(point: Point): Element | undefined {
    return this.layer.hitTestApp(() => {
      const hit = elementAt(point);
      const seen = this.unhittable.findLast((element) => showsAt(element, point, hit));
      // An icon or label that ignores the pointer is part of its control.
      const element = seen ? (lineage(seen).find((at) => at.matches(CONTROL)) ?? seen) : hit;
      // Nobody means one path of an icon.
      return element?.closest("svg") ?? element;
    });
  }

  /** The controls, texts and pictures in reading order. While the app has a modal open, those in it. */
  inOrder(): Element[] {
    const { appFocus } = this.layer;
    const modal = appFocus && lineage(appFocus).find((at) => at.matches(MODAL));
    const found: Element[] = [];
    walk(modal ?? document.body, {
      enter(element) {
        if (styleOf(element).display === "none") return false;
        if (isContent(element) && !hidingOf(element)) found.push(element);
        return !element.matches(`${CONTROL},${GRAPHIC}`);
      },
    });
    return found;
  }
}

function isContent(element: Element): boolean {
  if (element.matches(`${CONTROL},${GRAPHIC}`)) return true;
  return [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
}

/** Faint ones are left out: a tint over the page is not what the user points at. */
function hasBackground({ backgroundColor }: CSSStyleDeclaration): boolean {
  return !/^rgba|\//.test(backgroundColor);
}

function showsAt(element: Element, point: Point, hit: Element | undefined): boolean {
  const isUnder = (candidate: Element): boolean => {
    const { left, top, right, bottom } = rectOf(candidate);
    return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
  };
  if (!isUnder(element) || hidingOf(element) || (hit && contains(element, hit))) return false;
  if (hit && contains(hit, element)) {
    const ancestors = lineage(element);
    return ancestors.slice(0, ancestors.indexOf(hit)).every((at) => isUnder(at) || styleOf(at).overflow === "visible");
  }
  // An animation changes the style for one hit test, and leaves no trace in the app's DOM.
  const animation = element.animate({ pointerEvents: ["auto", "auto"] }, { fill: "both" });
  const top = elementAt(point);
  animation.cancel();
  return top !== undefined && contains(element, top);
}
