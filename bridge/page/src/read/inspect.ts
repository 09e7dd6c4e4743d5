// inspect_element.

import type { Inspect } from "@wire/reading";
import { isEditor, nameOf, roleOf, statesOf } from "../dom/a11y";
import { clippingOf, overflowOf } from "../dom/clipping";
import { describe, shortName } from "../dom/describe";
import { findOne } from "../dom/find";
import { hasSecretValue, isSecretField } from "../dom/secrets";
import { clip, textOf } from "../dom/text";
import { lineage, styleOf } from "../dom/tree";
import { hiddenReason, hitTest, rectOf } from "../dom/visibility";
import { obstaclesOf } from "../source/blame";
import { explain } from "../source/explain";
import { identify, summarise } from "./query";
import { cssName, curatedStyles, requestedStyles } from "./styles";

const VALUE_SENT = 1400;
const ATTRIBUTES_SENT = 200;
const PATH_STEPS = 6;

export async function inspect({ selector, properties }: Inspect): Promise<object> {
  const element = findOne(selector);
  const { top, right, bottom, left, width, height } = rectOf(element);
  const hidden = hiddenReason(element);
  const { hittable, occludedBy } = hitTest(element);
  const clipping = clippingOf(element);
  const attributes = element.getAttributeNames().slice(0, ATTRIBUTES_SENT);
  const asked = properties.length > 0 ? [{ element, properties: properties.map(cssName) }] : [];
  return {
    ...summarise(element),
    attributes: Object.fromEntries(
      attributes.map((name) => [name, clip(element.getAttribute(name) ?? "", VALUE_SENT)]),
    ),
    rect: rounded({ top, right, bottom, left, width, height }),
    scroll: rounded({ x: scrollX, y: scrollY }),
    inViewport: width + height > 0 && bottom > 0 && right > 0 && top < innerHeight && left < innerWidth,
    path: pathOf(element),
    styles: curatedStyles(element),
    visible: !hidden,
    hiddenReason: hidden,
    hittable,
    occludedBy: occludedBy && identify(occludedBy),
    overflow: overflowOf(element),
    clipped: clipping && { by: describe(clipping.by), edges: clipping.edges },
    a11y: accessibilityOf(element),
    pseudo: pseudoContent(element),
    state: formState(element),
    requested: properties.length > 0 ? requestedStyles(element, properties) : undefined,
    secret: hasSecretValue(element),
    explanation: await explain(element, [...asked, ...obstaclesOf(element, occludedBy)]),
  };
}

function rounded(numbers: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Math.round(value * 100) / 100]));
}

function pathOf(element: Element): string {
  const steps = lineage(element)
    .filter((at) => at === element || !/^(html|slot)$/.test(at.localName))
    .reverse();
  const shown = (some: Element[]): string[] => some.map((at) => shortName(at, 1));
  if (steps.length <= PATH_STEPS + 1) return shown(steps).join(" > ");
  return [...shown(steps.slice(0, 1)), "…", ...shown(steps.slice(1 - PATH_STEPS))].join(" > ");
}

function accessibilityOf(element: Element): object {
  const states = statesOf(element);
  if (element.hasAttribute("hidden")) states.hidden = true;
  if (element.hasAttribute("tabindex")) states.tabindex = (element as HTMLElement).tabIndex;
  const role = roleOf(element);
  return { role: role === "generic" ? undefined : role, name: clip(nameOf(element), VALUE_SENT) || undefined, states };
}

function pseudoContent(element: Element): object | undefined {
  const contents = ["::before", "::after"]
    .map((pseudo) => [pseudo, clip(styleOf(element, pseudo).content, VALUE_SENT)] as const)
    .filter(([, content]) => !/^(none|normal|)$/.test(content));
  return contents.length > 0 ? Object.fromEntries(contents) : undefined;
}

function formState(element: Element): object | undefined {
  if (isEditor(element)) return { value: textOf(element, VALUE_SENT) };
  if (element.matches("a[href]:not(svg a)")) return { href: clip((element as HTMLAnchorElement).href, VALUE_SENT) };
  if (!/^(input|textarea|select|button|option|output)$/.test(element.localName)) return undefined;
  const field = element as HTMLInputElement;
  const { selectedOptions } = element as HTMLSelectElement;
  const checkable = /^(checkbox|radio)$/.test(field.type);
  return {
    // A secret is sent whole, so that it gets the same mark as anywhere else.
    value: isSecretField(element) ? field.value : clip(field.value, VALUE_SENT),
    type: /^(input|button)$/.test(element.localName) ? field.type : undefined,
    placeholder: clip(field.placeholder ?? "", VALUE_SENT) || undefined,
    selectedIndex: (element as HTMLSelectElement).selectedIndex,
    checked: checkable ? field.checked : undefined,
    indeterminate: field.indeterminate || undefined,
    selected: selectedOptions
      ? Array.from(selectedOptions, ({ label }) => label)
      : (element as HTMLOptionElement).selected,
    disabled: element.matches(":disabled"),
    readOnly: field.readOnly || undefined,
    required: field.required || undefined,
    validationMessage: field.validationMessage || undefined,
  };
}
