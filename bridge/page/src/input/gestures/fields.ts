// Puts text into fields and editors, and chooses among a native select's options.

import type { Field } from "@wire/acting";
import { turn } from "../../core/turns";
import { controlOf, isEditor } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { isSecretField } from "../../dom/secrets";
import { clip, collapse } from "../../dom/text";
import { lineage } from "../../dom/tree";
import { fire, realmOf } from "../events";
import { focus } from "../focus";
import { reach, requireEnabled } from "../reach";
import type { Step, Written } from "../step";

const FIELD = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
const OPTIONS_SHOWN = 10;

/** Reads a field back, once the page has handled the input. */
type ReadBack = () => Field;

/** The field that the element is, labels, lies in, or wraps alone. */
export function fieldOf(element: Element): Element {
  const control = controlOf(element);
  if (control.matches("input,textarea,select")) return control;
  const inner = (element.shadowRoot ?? element).querySelectorAll(FIELD);
  const field = lineage(element).find(isEditor) ?? (inner.length === 1 ? inner[0] : undefined);
  if (field) return field;
  const next = "Name the field itself; for a custom select, use act's select step.";
  throw new Error(`${describe(element)} is not an input, textarea, select or editor. ${next}`);
}

export function contentOf(field: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are elements
  return isEditor(field) ? (field as HTMLElement).innerText.replace(/\n$/, "") : (field as HTMLInputElement).value;
}

export function readBack(field: Element, wanted: string): ReadBack {
  // A page may turn a password field into a plain one as it is filled.
  const wasSecret = isSecretField(field);
  return () => {
    const value = contentOf(field);
    return { value, secret: wasSecret || isSecretField(field), kept: collapse(value) === collapse(wanted) };
  };
}

/** Bypasses the setter that React puts on the element, or React would see no change. */
function setValue(field: Element, value: string): void {
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
}

/** Checks that a user could write in the field, and focuses it. */
export async function enterField(field: Element): Promise<void> {
  const { type, readOnly } = field as HTMLInputElement;
  const instead = { checkbox: "click", radio: "click", file: "act's upload step", submit: "click", button: "click" }[
    type
  ];
  if (instead) throw new Error(`${describe(field)} is a ${type} input and takes no text. Use ${instead}.`);
  requireEnabled(field);
  if (readOnly) throw new Error(`${describe(field)} is read-only. Do what unlocks it, or pass force: true.`);
  await reach(field);
  await focus(field);
}

export async function fill({ element, value, force }: Step): Promise<Written> {
  const field = fieldOf(element);
  if (!force || !("value" in field)) return [field, await fillAsUser(field, value ?? "")];
  await focus(field);
  setValue(field, value ?? "");
  await fireInputAndChange(field);
  return [field, readBack(field, value ?? "")];
}

async function fillAsUser(field: Element, value: string): Promise<ReadBack> {
  if (field.localName === "select") return choose(field as HTMLSelectElement, value);
  if (field.localName === "input") requireFormat(field as HTMLInputElement, value);
  await enterField(field);
  const read = readBack(field, value);
  if (isEditor(field)) {
    await selectInEditor(field, (selection) => selection.selectAllChildren(field));
    await insertText(field, value);
  } else if (await fire(field, "InputEvent", "beforeinput", inputOf(value))) {
    const { maxLength } = field as HTMLInputElement;
    setValue(field, maxLength >= 0 && !field.matches("[type=number]") ? value.slice(0, maxLength) : value);
    await fire(field, "InputEvent", "input", { ...inputOf(value), cancelable: false });
    await fire(field, "Event", "change", { cancelable: false, composed: false });
  }
  return read;
}

/** Such a field would silently empty itself. */
function requireFormat(input: HTMLInputElement, value: string): void {
  const example = {
    number: "12.5",
    date: "2030-12-31",
    time: "23:59",
    month: "2030-12",
    week: "2030-W52",
    "datetime-local": "2030-12-31T23:59",
  }[input.type];
  if (!example || !value) return;
  const probe = Object.assign(document.createElement("input"), { type: input.type, value });
  if (!probe.value) throw new Error(`${describe(input)} is a ${input.type} input. Give a value like ${example}.`);
}

function inputOf(data: string): InputEventInit {
  return data ? { inputType: "insertText", data } : { inputType: "deleteContentBackward" };
}

export async function selectInEditor(editor: Element, select: (selection: Selection) => void): Promise<void> {
  const selection = realmOf(editor).getSelection();
  if (selection) select(selection);
  // Editors keep a selection of their own, and the browser may not fire this event before the next frame.
  editor.ownerDocument.dispatchEvent(new Event("selectionchange"));
  await turn();
}

/** Replaces the selection in the focused field. Editors that cancel `beforeinput` make the edit themselves. */
export async function insertText(field: Element, text: string): Promise<void> {
  if (!(await fire(field, "InputEvent", "beforeinput", inputOf(text)))) return;
  field.ownerDocument.execCommand(text ? "insertText" : "delete", false, text);
}

/** The option with this exact name, else the same in another case, else the only one that contains it. */
export function pickOption<Option>(options: Option[], nameOf: (option: Option) => string, wanted: string): Option {
  const names = options.map((option) => collapse(nameOf(option)));
  const lower = collapse(wanted).toLowerCase();
  const partial = options.filter((_, index) => lower && names[index]?.toLowerCase().includes(lower));
  const option =
    options[names.indexOf(collapse(wanted))] ??
    options[names.findIndex((name) => name.toLowerCase() === lower)] ??
    (partial.length === 1 ? partial[0] : undefined);
  if (option) return option;
  const shown = names.slice(0, OPTIONS_SHOWN).map((name) => JSON.stringify(clip(name, 40)));
  const rest = names.length > OPTIONS_SHOWN ? ` and ${names.length - OPTIONS_SHOWN} more` : "";
  const choice = names.length > 0 ? `Choose from ${shown.join(", ")}${rest}.` : "There are none to choose from.";
  throw new Error(`No one option matches ${JSON.stringify(clip(wanted, 80))}. ${choice}`);
}

/** A select that takes several gets one on each line. */
async function choose(select: HTMLSelectElement, value: string): Promise<ReadBack> {
  const options = [...select.options];
  const chosen = (select.multiple ? value.split("\n").filter(Boolean) : [value]).map(
    (wanted) => options.find((option) => option.value === wanted) ?? pickOption(options, ({ label }) => label, wanted),
  );
  for (const option of chosen) requireEnabled(option);
  await enterField(select);
  for (const option of options) option.selected = chosen.includes(option);
  const read = readBack(select, select.value);
  await fireInputAndChange(select);
  return read;
}

export async function fireInputAndChange(field: Element): Promise<void> {
  await fire(field, "Event", "input", { cancelable: false });
  await fire(field, "Event", "change", { cancelable: false, composed: false });
}
