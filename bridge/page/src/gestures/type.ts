// Types text key by key, after what the field already holds.

import type { Hands } from "../act/hands";
import type { Step, Written } from "../act/steps";
import { focusedElement } from "../dom/tree";

export async function type({ element, value, force }: Step, hands: Hands): Promise<Written> {
  const field = hands.fieldOf(element) as HTMLInputElement;
  if (force) field.focus();
  else await hands.enterField(field);
  const read = hands.reading(field, hands.contentOf(field) + value);
  await moveCaretToEnd(field, hands);
  for (const character of (value ?? "").replaceAll("\r\n", "\n")) {
    // Boxes for a one-time code pass the focus on as they fill.
    const target = focusedElement() ?? field;
    const isEnter = character === "\n";
    const write = isEnter && target.localName === "input" ? undefined : () => hands.insertText(target, character);
    await hands.pressKey(target, hands.parseKey(isEnter ? "Enter" : character), write);
    await hands.turn();
  }
  const typedElsewhere = focusedElement() !== field || value?.includes("\n");
  return [field, () => ({ ...read(), ...(typedElsewhere && { kept: true }) })];
}

async function moveCaretToEnd(field: HTMLInputElement, hands: Hands): Promise<void> {
  if (field.isContentEditable) {
    await hands.selectInEditor(field, (selection) => {
      selection.selectAllChildren(field);
      selection.collapseToEnd();
    });
  } else if (typeof field.selectionStart === "number") field.setSelectionRange(field.value.length, field.value.length);
  // Email and number fields have no selection of their own.
  else field.ownerDocument.getSelection()?.modify("move", "forward", "lineboundary");
}
