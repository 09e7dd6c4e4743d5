// A keyboard: the events of a key press, and what browsers do when nothing cancels them.

import { microtasks } from "../../core/turns";
import { controlOf } from "../../dom/a11y";
import { contains, focusedElement, lineage } from "../../dom/tree";
import { Rank } from "../../effects/mutations";
import { expectLink } from "../../effects/navigation";
import { requireEnabled, requireShown } from "../actionability";
import { dispatch, eventFor } from "../events";
import { focus, isFocusable } from "../focus";
import type { Step } from "../step";
import { moveCaretToEnd, runEditingKey, takesText } from "./editing";
import { fireInputAndChange } from "./fields";
import { moveFocusByTab, radioGroup } from "./tab-order";

// biome-ignore format: a table
const KEY_CODES: Record<string, number> = {
  Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, " ": 32, PageUp: 33, PageDown: 34,
  End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46, Meta: 91,
};
// biome-ignore format: a table
const ALIASES: Record<string, string> = {
  space: " ", esc: "Escape", return: "Enter", del: "Delete", ctrl: "Control", cmd: "Meta",
  up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight",
};
const FLAGS: Record<string, string> = { Shift: "shiftKey", Control: "ctrlKey", Alt: "altKey", Meta: "metaKey" };
const BUTTON = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])";
const DEFAULT_ACTION_EVENTS = ["click", "submit", "invalid"];

export type Key = KeyboardEventInit & { key: string };

function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

function keyNamed(name: string): string {
  if (isCharacter(name)) return name;
  if (/^F([1-9]|1[0-2])$/i.test(name)) return name.toUpperCase();
  const lower = name.toLowerCase();
  const key = Object.hasOwn(ALIASES, lower) && ALIASES[lower];
  return key || (Object.keys(KEY_CODES).find((known) => known.toLowerCase() === lower) ?? "");
}

/** Reads "Enter", "a" or "Control+Shift+K". */
export function parseKey(chord: string): Key {
  const modifiers = chord.split(/\+(?=.)/s).map(keyNamed);
  const key = modifiers.pop();
  if (!key || modifiers.some((modifier) => !FLAGS[modifier])) {
    const forms =
      "Use one character or a name such as Enter, Escape, Tab or ArrowDown, with modifiers as in Shift+Tab.";
    throw new Error(`${JSON.stringify(chord.slice(0, 40))} is not a key. ${forms}`);
  }
  const upper = key.toUpperCase();
  const isPlain = /^[a-z\d]$/i.test(key);
  const named = key === " " ? "Space" : isCharacter(key) ? "" : FLAGS[key] ? `${key}Left` : key;
  const code = isPlain ? `${/\d/.test(key) ? "Digit" : "Key"}${upper}` : named;
  const keyCode = KEY_CODES[key] ?? (isPlain ? upper.charCodeAt(0) : named ? 111 + Number(key.slice(1)) : 0);
  const flags = Object.fromEntries(
    [...modifiers, key].filter((name) => FLAGS[name]).map((name) => [FLAGS[name], true]),
  );
  return { key, code, keyCode, which: keyCode, shiftKey: /^[A-Z]$/.test(key) && modifiers.length === 0, ...flags };
}

export async function press({ element, value, force, work, changes }: Step): Promise<undefined> {
  const chord = parseKey(value ?? "");
  if (force) {
    bareKeyPress(element, chord);
    return;
  }
  const control = controlOf(element);
  if (control !== focusedElement() && control !== document.body) {
    requireEnabled(control);
    requireShown(control);
    if (isFocusable(control) && !contains(control, focusedElement() ?? control)) {
      await focus(control);
      if (takesText(control) && control === focusedElement()) await moveCaretToEnd(control);
    }
  }
  const focused = focusedElement() ?? control;
  const target = contains(control, focused) ? focused : control;
  const isText = takesText(target) && isCharacter(chord.key) && !chord.ctrlKey && !chord.metaKey && !chord.altKey;
  const explain = async (): Promise<void> => {
    work.notes.add("a pressed key inserts no text: use fill, or act's type step");
  };
  await pressKey(target, chord, isText ? explain : undefined);
  await work.quiet();
  const reached = focusedElement();
  if (reached && reached !== focused && reached !== document.body) {
    changes.extra.push({ kind: "focused", element: reached, rank: Rank.State, detail: "" });
  }
}

function bareKeyPress(target: Element, key: Key): void {
  for (const type of ["keydown", "keypress", "keyup"]) dispatch(target, "KeyboardEvent", type, key);
}

/** `write` takes the place of the key's default action. */
export async function pressKey(target: Element, key: Key, write?: () => Promise<void>): Promise<void> {
  const focused = focusedElement();
  let proceeds = await sendKey(target, "keydown", key);
  if (proceeds && (isCharacter(key.key) || key.key === "Enter") && !key.ctrlKey && !key.metaKey && !key.altKey) {
    const charCode = key.key === "Enter" ? 13 : key.key.codePointAt(0);
    proceeds = await sendKey(target, "keypress", { ...key, charCode, keyCode: charCode, which: charCode });
  }
  if (proceeds) await (write ? write() : runDefaultAction(target, key));
  await microtasks();
  const releasedOn = focusedElement() === focused && target.isConnected ? target : (focusedElement() ?? target);
  const released = await sendKey(releasedOn, "keyup", key);
  const isSpace = proceeds && released && key.key === " " && releasedOn === target;
  if (isSpace && target.matches(`${BUTTON},[type=checkbox],[type=radio]`)) activate(target);
}

/** False if the page cancelled it, or if the browser acted on it: WebKit and Firefox run the default action of some synthetic keys. */
async function sendKey(target: Element, type: string, key: Key): Promise<boolean> {
  const event = eventFor(target, "KeyboardEvent", type, key);
  let browserActed = false;
  // A click that the page itself makes comes from within one of its listeners.
  const onDefaultAction = (): void => {
    browserActed ||= event.currentTarget === null;
  };
  const root = target.getRootNode();
  for (const effect of DEFAULT_ACTION_EVENTS) root.addEventListener(effect, onDefaultAction, true);
  const proceeds = target.dispatchEvent(event);
  for (const effect of DEFAULT_ACTION_EVENTS) root.removeEventListener(effect, onDefaultAction, true);
  await microtasks();
  return proceeds && !browserActed;
}

function activate(element: Element): void {
  if (dispatch(element, "PointerEvent", "click", { pointerId: -1 })) expectLink(element);
}

async function runDefaultAction(target: Element, chord: Key): Promise<void> {
  const { key, shiftKey } = chord;
  if (takesText(target) && (await runEditingKey(target, chord))) return;
  if (key === "Tab") await moveFocusByTab(target, shiftKey === true);
  else if (key === "Escape") dismiss(target);
  else if (key.startsWith("Arrow")) await stepChoice(target, key);
  else if (key === "Enter" && target.matches(`${BUTTON},a[href]`)) activate(target);
  else if (key === "Enter" && target.localName === "input") submitImplicitly(target as HTMLInputElement);
}

/** https://html.spec.whatwg.org/#implicit-submission */
function submitImplicitly({ form }: HTMLInputElement): void {
  if (!form) return;
  const all = (form.getRootNode() as Document).querySelectorAll<HTMLInputElement>("button,input");
  const controls = [...all].filter((control) => control.form === form);
  const button = controls.find(({ type }) => type === "submit" || type === "image");
  const fields = controls.filter(({ type }) => !/^(button|reset|hidden|checkbox|radio|file|range|color)$/.test(type));
  if (button) button.click();
  else if (fields.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function dismiss(target: Element): void {
  const open = (selector: string): Element | undefined =>
    lineage(target).find((at) => at.matches(selector)) ?? [...target.ownerDocument.querySelectorAll(selector)].pop();
  const popover = open(":popover-open:not([popover=manual])") as HTMLElement | undefined;
  const dialog = open("dialog:modal:not([closedby=none])") as HTMLDialogElement | undefined;
  if (popover) popover.hidePopover();
  else if (dialog && dispatch(dialog, "Event", "cancel", { bubbles: false })) dialog.close();
}

/** Arrow keys on radio buttons, selects, sliders and number fields. */
async function stepChoice(target: Element, key: string): Promise<void> {
  const onward = /Down|Right/.test(key) ? 1 : -1;
  const group = radioGroup(target);
  const radio = group.at((group.indexOf(target as HTMLInputElement) + onward) % group.length);
  if (radio) {
    await focus(radio);
    return activate(radio);
  }
  const field = target as HTMLInputElement;
  const before = field.value;
  if (target.localName === "select") {
    const { options, selectedIndex } = target as HTMLSelectElement;
    const beyond = [...options].filter(({ index, disabled }) => !disabled && (index - selectedIndex) * onward > 0);
    const option = beyond.at(onward > 0 ? 0 : -1);
    if (option) option.selected = true;
  } else if (target.matches("input:not([readonly],[step=any])")) {
    const steps = field.type === "range" || (field.type === "number" && /Up|Down/.test(key));
    if (steps) field.stepUp(/Up|Right/.test(key) ? 1 : -1);
  }
  if (field.value !== before) await fireInputAndChange(target);
}
