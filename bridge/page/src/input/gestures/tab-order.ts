// Where the Tab key moves the focus.

import { microtasks } from "../../core/turns";
import { lineage, walk } from "../../dom/tree";
import { isFocusable } from "../focus";

export async function moveFocusByTab(start: Element, backwards: boolean): Promise<void> {
  let stops: HTMLElement[] = [];
  walk(lineage(start).find((at) => at.matches(":modal")) ?? document.documentElement, {
    enter(element) {
      if (element === start || isTabStop(element as HTMLElement)) stops.push(element as HTMLElement);
      return !element.hasAttribute("inert");
    },
  });
  const rank = (stop: HTMLElement): number => (stop.tabIndex > 0 ? stop.tabIndex : 2 ** 31);
  if (start === document.body) stops = stops.filter((stop) => stop !== start);
  stops.sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  const next = stops[(stops.indexOf(start as HTMLElement) + 1) % stops.length];
  next?.focus();
  if (next?.localName === "input") (next as HTMLInputElement).select();
  await microtasks();
}

function isTabStop(element: HTMLElement): boolean {
  if (!isFocusable(element) || element.hasAttribute("inert")) return false;
  if (Number(element.getAttribute("tabindex")) < 0) return false;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  // A group of radio buttons is one stop.
  const group = radioGroup(element);
  return group.length === 0 || element === (group.find((radio) => radio.checked) ?? group[0]);
}

export function radioGroup(element: Element): HTMLInputElement[] {
  const { type, name, form } = element as HTMLInputElement;
  if (type !== "radio" || !name) return [];
  const radios = (element.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input[type=radio]:enabled");
  return [...radios].filter((radio) => radio.name === name && radio.form === form);
}
