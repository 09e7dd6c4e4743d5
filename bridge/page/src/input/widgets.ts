// The part of a styled widget that a user presses, when the part that was named takes no pointer events itself.

import { controlOf } from "../dom/a11y";
import { contains, lineage, parentOf, styleOf } from "../dom/tree";
import { hidingOf } from "../dom/visibility";

const CONTROL =
  "a[href],button,input,select,textarea,summary,[role=button],[role=combobox],[role=option],[role=tab],[role^=menuitem],[role=checkbox],[role=radio],[role=switch]";
/** How many ancestors above its input a widget's visible box may be. */
export const WIDGET_DEPTH = 3;
/** What is taller is a form or a section. */
const TALLEST_WIDGET = 100;
const NARROWEST_WIDGET = 8;

export function labelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

/** `cover` is what lies over the element. */
export function pressedPartOf(element: Element, cover: Element | undefined): Element | undefined {
  if (element.localName === "input") return drawnPartOf(element);
  if (element.matches(CONTROL) || hidingOf(element)) return undefined;
  // A button's icon or text, or a floating label.
  if (styleOf(element).pointerEvents === "none") {
    const control = lineage(element)
      .map(controlOf)
      .find((at) => at.matches(CONTROL));
    if (control) return control;
  }
  // A placeholder, or the chosen option, under the widget's own input.
  const box = parentOf(element);
  const isInput = cover?.matches("input,textarea,:has(> input:only-child)");
  return box && cover && isInput && contains(box, cover) && isWidgetSized(box) ? cover : undefined;
}

/** The label of a hidden native input, or the box that is drawn around it. */
function drawnPartOf(input: Element): Element | undefined {
  const label = input.matches("[type=checkbox],[type=radio]") && labelsOf(input).find((at) => !hidingOf(at));
  if (label) return label;
  if (isDrawn(input) || !input.checkVisibility({ visibilityProperty: true })) return undefined;
  const box = lineage(input)
    .slice(1, WIDGET_DEPTH + 1)
    .find(isDrawn);
  return box && isWidgetSized(box) ? box : undefined;
}

function isDrawn(element: Element): boolean {
  const { clip, clipPath } = styleOf(element);
  const isClipped = clip !== "auto" || clipPath !== "none";
  return !isClipped && !hidingOf(element) && element.getBoundingClientRect().width > NARROWEST_WIDGET;
}

function isWidgetSized(box: Element): boolean {
  return box.getBoundingClientRect().height < TALLEST_WIDGET && !box.matches("form,body");
}
