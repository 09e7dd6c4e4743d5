// Replaces the text of fields and editors, and chooses among a native select's options.

import type { Field, FieldOutcome } from "@wire/acting";
import { controlOf, isEditor } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { isSecretField } from "../../dom/secrets";
import { contains, lineage } from "../../dom/tree";
import { requireEnabled } from "../actionability";
import { fire } from "../events";
import { focus } from "../focus";
import { reach } from "../reach";
import type { Step, Written } from "../step";
import { contentOf, edit, inputOf, selectContents } from "./editing";
import { pickOption } from "./options";
import { outcomeOfFill } from "./outcome";
import { maskApplied } from "./waits";

const FIELD = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
/** One part of a date or time field that is drawn in parts. */
export const SEGMENT = "[role=spinbutton][contenteditable]:not([contenteditable=false])";

/** Reads a field back, once the page has handled the input. */
type ReadBack = () => Field;

/** The field that the element is, labels, lies in, or wraps alone. */
export function fieldOf(element: Element): Element {
  const control = controlOf(element);
  if (control.matches("input,textarea,select")) return control;
  const all = [...(element.shadowRoot ?? element).querySelectorAll(FIELD)];
  // Widgets keep hidden fields beside their own, to measure text or to post a value.
  const inner =
    all.length > 1 ? all.filter((field) => !field.matches("[aria-hidden=true]") && field.checkVisibility()) : all;
  const field = lineage(element).find(isEditor) ?? (inner.length === 1 ? inner[0] : undefined);
  if (field) return field;
  const next = "Name the field itself; for a custom select, use act's select step.";
  throw new Error(`${describe(element)} is not an input, textarea, select or editor. ${next}`);
}

/** The parts of the date or time field that the element wraps, or whose hidden input it is or labels. */
export function segmentsOf(element: Element): Element[] {
  const control = controlOf(element);
  const box = control.matches("input[aria-hidden=true]") ? control.parentElement : control;
  return [...(box?.querySelectorAll(SEGMENT) ?? [])];
}

export function readBack(field: Element, outcomeOf: (value: string) => FieldOutcome): ReadBack {
  // A page may turn a password field into a plain one as it is filled.
  const wasSecret = isSecretField(field);
  return () => {
    const value = contentOf(field);
    return { value, secret: wasSecret || isSecretField(field), outcome: outcomeOf(value) };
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
  if (readOnly) {
    const next = field.matches("[role=combobox]") ? "Use act's select step" : "Do what unlocks it";
    throw new Error(`${describe(field)} is read-only. ${next}, or pass force: true.`);
  }
  await reach(field);
  await focus(field);
}

export async function fill(step: Step): Promise<Written> {
  const { element, force } = step;
  const value = step.value ?? "";
  const segments = force ? [] : segmentsOf(element);
  if (segments.length > 1) return fillSegments(step, segments);
  const field = fieldOf(element);
  if (field.localName === "select" && !force) return [field, await choose(field as HTMLSelectElement, value)];
  // Naming one paragraph of an editor leaves the others as they are.
  const part =
    isEditor(field) && contains(field, element) && (element as HTMLElement).isContentEditable ? element : field;
  const before = contentOf(field);
  const expected = part === field ? value : before.replace(contentOf(part), () => value);
  const read = readBack(field, (after) => outcomeOfFill({ before, expected, after }));
  if (force && "value" in field) {
    await focus(field);
    setValue(field, value);
    await fireInputAndChange(field);
    return [field, read];
  }
  if (field.localName === "input") requireFormat(field as HTMLInputElement, value);
  await enterField(field);
  if (isEditor(field)) {
    await selectContents(part);
    await edit(field, inputOf(value));
  } else if (await replaceText(field, value)) {
    await fire(field, "Event", "change", { cancelable: false, composed: false });
  }
  await maskApplied(step);
  return [field, read];
}

/** Replaces all that a focused input or textarea holds. False if the page cancelled the edit. */
export async function replaceText(field: Element, text: string): Promise<boolean> {
  const input = field as HTMLInputElement;
  // Masks work out what was replaced from the selection.
  input.select();
  if (!(await fire(field, "InputEvent", "beforeinput", inputOf(text)))) return false;
  setValue(field, input.maxLength >= 0 && input.type !== "number" ? text.slice(0, input.maxLength) : text);
  await fire(field, "InputEvent", "input", { ...inputOf(text), cancelable: false });
  return true;
}

/** Gives each part of a date or time its share of the value. */
async function fillSegments(step: Step, segments: Element[]): Promise<Written> {
  const value = step.value ?? "";
  const shares = value.match(/\d+|\p{L}+/gu) ?? [];
  const box = lineage(segments[0] as Element).find((at) => contains(at, segments.at(-1) as Element)) as Element;
  const shown = (): string => (box.textContent ?? "").replace(/\p{Cf}/gu, "");
  const before = shown();
  if (value && (shares.length !== segments.length || /^\d{4}/.test(value) !== /^[^\s/.:-]{4}/.test(before))) {
    throw new Error(`${describe(step.element)} has ${segments.length} parts. Give a value in the form ${before}.`);
  }
  for (const [index, segment] of segments.entries()) {
    await enterField(segment);
    await step.work.quiet();
    for (const character of shares[index] ?? [""]) {
      await selectContents(segment);
      await edit(segment, inputOf(character));
      await step.work.quiet();
    }
  }
  const read = (): Field => {
    const after = shown();
    const isCleared = !value && !/\d/.test(after);
    return {
      value: after,
      secret: false,
      outcome: isCleared ? "kept" : outcomeOfFill({ before, expected: value, after }),
    };
  };
  return [box, read];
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

/** A select that takes several gets one on each line. */
async function choose(select: HTMLSelectElement, value: string): Promise<ReadBack> {
  const options = [...select.options];
  const chosen = (select.multiple ? value.split("\n").filter(Boolean) : [value]).map(
    (wanted) => options.find((option) => option.value === wanted) ?? pickOption(options, ({ label }) => label, wanted),
  );
  for (const option of chosen) requireEnabled(option);
  await enterField(select);
  for (const option of options) option.selected = chosen.includes(option);
  const selected = (): string => JSON.stringify([...select.selectedOptions].map((option) => option.value));
  const expected = selected();
  await fireInputAndChange(select);
  return readBack(select, () => (selected() === expected ? "kept" : "rejected"));
}

export async function fireInputAndChange(field: Element): Promise<void> {
  await fire(field, "Event", "input", { cancelable: false });
  await fire(field, "Event", "change", { cancelable: false, composed: false });
}
