// The computed styles that an inspection shows: a few always, the rest only when they say something.

import { clip } from "../dom/text";
import { styleOf } from "../dom/tree";

const ALWAYS = "display position width height color font-size font-family";
const UNLESS_DEFAULT = `box-sizing min-width max-width min-height max-height margin padding border border-radius inset
  z-index overflow float flex flex-direction flex-wrap justify-content align-items align-self gap grid-template-columns
  grid-template-rows font-weight line-height text-align text-overflow white-space background-color opacity visibility
  transform pointer-events cursor`;
const DEFAULT_VALUE =
  /^(|auto|none|normal|visible|0px|0px [a-z].*|content-box|0 1 auto|row|start|clip|400|rgba\(0, 0, 0, 0\))$/;
/** Where a value that is usually a default is not one, or the reverse. */
const DEFAULT_OF: Record<string, string> = {
  opacity: "1",
  "flex-wrap": "nowrap",
  "pointer-events": "auto",
  overflow: "visible",
};
const VALUE_SHOWN = 80;
const VALUE_SENT = 1400;

export function curatedStyles(element: Element): Record<string, string> {
  const style = styleOf(element);
  const shown: Record<string, string> = {};
  for (const name of ALWAYS.split(" ")) shown[name] = clip(style.getPropertyValue(name), VALUE_SHOWN);
  for (const name of UNLESS_DEFAULT.split(/\s+/)) {
    const value = style.getPropertyValue(name);
    const isDefault = name in DEFAULT_OF ? value === DEFAULT_OF[name] : DEFAULT_VALUE.test(value);
    if (!isDefault) shown[name] = clip(value, VALUE_SHOWN);
  }
  return shown;
}

export function requestedStyles(element: Element, names: string[]): Record<string, string> {
  const style = styleOf(element);
  return Object.fromEntries(names.map((name) => [name, clip(style.getPropertyValue(cssName(name)), VALUE_SENT)]));
}

/** Takes `fontSize` for `font-size`. */
export function cssName(name: string): string {
  return name.startsWith("--")
    ? name
    : name
        .trim()
        .replace(/[A-Z](?=[a-z])/g, "-$&")
        .toLowerCase();
}
