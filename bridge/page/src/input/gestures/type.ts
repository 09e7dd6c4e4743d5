// Types text key by key: at the caret that a click or a key has set, else after what the field holds.

import { describe } from "../../dom/describe";
import { contains, focusedElement } from "../../dom/tree";
import { hasPlacedCaret, markCaretPlaced } from "../caret";
import { realmOf } from "../events";
import type { Step, Written } from "../step";
import { contentOf, edit, inputOf, moveCaretToEnd, selectContents, takesText } from "./editing";
import { enterField, fieldOf, readBack, SEGMENT, segmentsOf } from "./fields";
import { parseKey, pressKey } from "./keyboard";
import { outcomeOfTyping } from "./outcome";
import { animationsEnded, maskApplied } from "./waits";

export async function type(step: Step): Promise<Written> {
  const { element, selector, force } = step;
  const text = (step.value ?? "").replaceAll("\r\n", "\n");
  const [firstSegment] = element.matches(SEGMENT) ? [element] : segmentsOf(element);
  const field = firstSegment ?? fieldOf(element);
  await animationsEnded(field);
  const hasFocus = field === focusedElement();
  const keepsCaret = hasFocus && (selector === null || (hasPlacedCaret(field) && holdsCaret(element, field)));
  const { length } = contentOf(field);
  const hasOwnCaret = selectedRange(field)[0] !== undefined;
  // Before the focus, at which a mask moves the caret to its first empty place.
  if (!hasFocus && hasOwnCaret) (field as HTMLInputElement).setSelectionRange(length, length);
  if (force) (field as HTMLElement).focus();
  else await enterField(field);
  await maskApplied(step);
  const [from, to] = selectedRange(field);
  const isCaretReady = keepsCaret || (!hasFocus && hasOwnCaret && from === to);
  if (firstSegment) await selectContents(firstSegment);
  else if (!isCaretReady) await moveCaretToEnd(contains(field, element) ? element : field);
  markCaretPlaced(field);

  const before = contentOf(field);
  const [start, end] = selectedRange(field);
  const expected = before.slice(0, start) + text + before.slice(end);
  let staysInField = true;
  for (const character of text) {
    // Boxes for a one-time code, and the parts of a date, pass the focus on as they fill.
    const target = focusedElement() ?? field;
    staysInField &&= target === field;
    if (target !== field && !takesText(target) && !/[\n\t]/.test(text)) {
      throw new Error(`The focus left ${describe(field)} for ${describe(target)} before all the text was typed.`);
    }
    const write = (): Promise<void> => edit(target, inputOf(character));
    if (character === "\n") await pressKey(target, parseKey("Enter"));
    else await pressKey(target, parseKey(character), write);
    await step.work.quiet();
  }
  await maskApplied(step);
  const read = readBack(field, (after) => {
    // Enter may send the text and clear the field.
    if (after !== before && (firstSegment || !staysInField)) return "kept";
    if (text.includes("\n") && !after.trim()) return "kept";
    if (field.localName === "input" && text.includes("\n")) return "kept";
    if (start === undefined && after !== before && squeezed(after).includes(squeezed(text))) return "kept";
    return outcomeOfTyping({ before, expected: start === undefined ? before + text : expected, after }, text);
  });
  return [field, read];
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}

/** True unless the step names one part of an editor and the caret is in another. */
function holdsCaret(element: Element, field: Element): boolean {
  if (element === field || !contains(field, element)) return true;
  return element.contains(realmOf(element).getSelection()?.focusNode ?? null);
}

/** Unknown in editors, and in email and number fields. */
function selectedRange(field: Element): [start?: number, end?: number] {
  const { selectionStart, selectionEnd } = field as HTMLInputElement;
  return typeof selectionStart === "number" ? [selectionStart, selectionEnd ?? selectionStart] : [];
}
