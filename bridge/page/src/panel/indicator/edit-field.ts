// Edits a field that does not have the focus, as the browser would if it had.

import { isBrowserShortcut } from "../early-keys";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isTextField(element: Element | undefined): element is TextField {
  return element?.matches("input,textarea") === true;
}

export function insertText(field: TextField, text: string): void {
  field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
}

/** False if the key does no editing. */
export function editWithKey(field: TextField, event: KeyboardEvent): boolean {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const [from, to] = start === end ? spanAround(field.value, start, event) : [start, end];
  if (key === "Backspace") field.setRangeText("", from, end, "end");
  else if (key === "Delete") field.setRangeText("", start, to, "end");
  else if (key === "ArrowLeft" || key === "Home") field.setSelectionRange(from, shiftKey ? end : from);
  else if (key === "ArrowRight" || key === "End") field.setSelectionRange(shiftKey ? start : to, to);
  else if (key === "Enter" && shiftKey) insertText(field, "\n");
  else if (key === "a" && (ctrlKey || metaKey)) field.setSelectionRange(0, field.value.length);
  else if ([...key].length === 1 && !isBrowserShortcut(event)) insertText(field, key);
  else return false;
  return true;
}

/** How far the key reaches on each side of the caret: a character, a word or the line. */
function spanAround(text: string, caret: number, { key, ctrlKey, altKey, metaKey }: KeyboardEvent): [number, number] {
  let [back, ahead] = [/.$/su, /^./su];
  if (metaKey || key === "Home" || key === "End") [back, ahead] = [/.*$/, /^.*/];
  else if (ctrlKey || altKey) [back, ahead] = [/\S*\s*$/, /^\s*\S*/];
  const length = (pattern: RegExp, part: string): number => pattern.exec(part)?.[0].length ?? 0;
  return [caret - length(back, text.slice(0, caret)), caret + length(ahead, text.slice(caret))];
}
