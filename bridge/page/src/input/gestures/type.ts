// Types text key by key, after what the field already holds.

import { turn } from "../../core/turns";
import { focusedElement } from "../../dom/tree";
import type { Step, Written } from "../step";
import { contentOf, enterField, fieldOf, insertText, readBack, selectInEditor } from "./fields";
import { parseKey, pressKey } from "./keyboard";

export async function type({ element, value, force }: Step): Promise<Written> {
  const field = fieldOf(element) as HTMLInputElement;
  if (force) field.focus();
  else await enterField(field);
  const read = readBack(field, contentOf(field) + value);
  await moveCaretToEnd(field);
  for (const character of (value ?? "").replaceAll("\r\n", "\n")) {
    // Boxes for a one-time code pass the focus on as they fill.
    const target = focusedElement() ?? field;
    const isEnter = character === "\n";
    const write = isEnter && target.localName === "input" ? undefined : () => insertText(target, character);
    await pressKey(target, parseKey(isEnter ? "Enter" : character), write);
    await turn();
  }
  const typedElsewhere = focusedElement() !== field || value?.includes("\n");
  return [field, () => ({ ...read(), ...(typedElsewhere && { kept: true }) })];
}

async function moveCaretToEnd(field: HTMLInputElement): Promise<void> {
  if (field.isContentEditable) {
    await selectInEditor(field, (selection) => {
      selection.selectAllChildren(field);
      selection.collapseToEnd();
    });
  } else if (typeof field.selectionStart === "number") field.setSelectionRange(field.value.length, field.value.length);
  // Email and number fields have no selection of their own.
  else field.ownerDocument.getSelection()?.modify("move", "forward", "lineboundary");
}
