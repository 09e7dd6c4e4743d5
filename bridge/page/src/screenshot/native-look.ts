// A browser draws a control in its native look only while no style sets its border or background, and the library
// sets both on everything.

import { styleOf } from "../dom/tree";
import type { PageCopy } from "./copy";
import type { TrialLayout } from "./trial-layout";

export const CONTROL = /^(input|textarea|select|button|progress|meter)$/;
const DECIDING = ["background", "border", "border-radius"];

/** Takes those styles off each control where they only repeat the browser's own. */
export function restoreNativeLook({ originals }: PageCopy, { standIns }: TrialLayout): void {
  const controls = [...standIns].flatMap(([copy, standIn]) => {
    const original = CONTROL.test(copy.localName) && originals.get(copy);
    if (!original || styleOf(original).appearance === "none") return [];
    const before = standIn.style.cssText;
    revert(standIn);
    return { copy, standIn, original, before };
  });
  const native = controls.filter(({ standIn, original }) => lookOf(standIn) === lookOf(original));
  for (const control of controls) {
    if (native.includes(control)) revert(control.copy);
    else control.standIn.style.cssText = control.before;
  }
}

function revert({ style }: HTMLElement): void {
  for (const property of DECIDING) style.setProperty(property, "revert", "important");
}

function lookOf(element: Element): string {
  const { backgroundColor, backgroundImage, borderWidth, borderStyle, borderColor, borderRadius } = styleOf(element);
  return [backgroundColor, backgroundImage, borderWidth, borderStyle, borderColor, borderRadius].join();
}
