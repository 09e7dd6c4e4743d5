// Focus, as a pointer and the Tab key move it.

import { wrap } from "../capture/wrap";
import type { Realm } from "../core/native";
import { isEditor } from "../dom/a11y";
import { focusedElement, lineage, walk } from "../dom/tree";
import { cause } from "./causes";
import { dispatch, realmOf } from "./events";
import { microtasks } from "./turns";

const FOCUSABLE = "a[href],area[href],button,input,select,textarea,summary,[tabindex],audio[controls],video[controls]";

export function isFocusable(element: Element): boolean {
  return (element.matches(FOCUSABLE) && !element.matches(":disabled")) || isEditor(element);
}

export async function focus(element: Element): Promise<void> {
  (element as HTMLElement).focus({ preventScroll: true });
  await microtasks();
}

export async function focusByPointer(pressed: Element): Promise<void> {
  const focusable = lineage(pressed).find((at) => isFocusable(at) || at.shadowRoot?.delegatesFocus);
  if (focusable) return focus(focusable);
  (focusedElement() as HTMLElement | null)?.blur();
  await microtasks();
}

export async function tabFrom(start: Element, backwards: boolean): Promise<void> {
  let stops: HTMLElement[] = [];
  walk(lineage(start).find((at) => at.matches(":modal")) ?? document.documentElement, {
    enter(element) {
      if (element === start || isTabStop(element as HTMLElement)) stops.push(element as HTMLElement);
      return !element.hasAttribute("inert");
    },
  });
  const rank = ({ tabIndex }: HTMLElement): number => (tabIndex > 0 ? tabIndex : 2 ** 31);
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

/**
 * While the user is in another window, browsers move focus without its events. An action's page gets them all the same,
 * or validation on blur would never run.
 */
export function watchFocus(realm: Realm): void {
  for (const name of ["focus", "blur"] as const) {
    wrap(realm.HTMLElement.prototype, name, (move, element) => {
      if (!cause(realm) || document.hasFocus()) return move();
      const from = focusedElement();
      let announced = false;
      const hear = (): void => {
        announced = true;
      };
      const view = realmOf(element);
      view.addEventListener(name, hear, true);
      move();
      view.removeEventListener(name, hear, true);
      const to = focusedElement();
      if (announced || from === to) return undefined;
      announce(from, ["blur", "focusout"], to);
      if (to === focusedElement()) announce(to, ["focus", "focusin"], from);
      return undefined;
    });
  }
}

function announce(element: Element | null, types: string[], other: Element | null): void {
  if (!element || element.localName === "body") return;
  const relatedTarget = other?.localName === "body" ? null : other;
  for (const [index, type] of types.entries()) {
    dispatch(element, "FocusEvent", type, { bubbles: index > 0, cancelable: false, relatedTarget });
  }
}
