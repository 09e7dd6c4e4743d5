// The text caret and selection, as a pointer sets them.

import { lineage } from "../dom/tree";
import type { Point } from "../dom/visibility";

let caretOwner: Element | null = null;

/** Whether an action's click or key, and not the page, chose where this field's caret is. */
export function hasPlacedCaret(field: Element): boolean {
  return caretOwner === field;
}

export function markCaretPlaced(field: Element | null): void {
  caretOwner = field;
}

/** Editors keep a selection of their own, and the browser may not fire this event before the next frame. */
export function fireSelectionChange(element: Element): void {
  element.ownerDocument.dispatchEvent(new Event("selectionchange"));
}

/** Does what a press does in text that can be edited: the first sets the caret, and the second selects a word. */
export function placeCaret(pressed: Element, { x, y }: Point, presses: number): void {
  const page = pressed.ownerDocument;
  const root = pressed.getRootNode() as Document | ShadowRoot;
  const isField = pressed.matches("textarea,input:read-write");
  if (!root.activeElement || (!isField && !(pressed as HTMLElement).isContentEditable)) return;
  caretOwner = root.activeElement;
  const position = page.caretPositionFromPoint?.(x, y, { shadowRoots: root === page ? [] : [root as ShadowRoot] });
  const selection = page.getSelection();
  if (isField) {
    const field = pressed as HTMLInputElement;
    const offset = position?.offsetNode === field ? position.offset : field.value.length;
    // Email and number fields have no selection of their own.
    if (field.selectionStart === null) selection?.modify("move", "forward", "lineboundary");
    else field.setSelectionRange(offset, offset);
  } else {
    const range = position ? null : page.caretRangeFromPoint(x, y);
    const node = position?.offsetNode ?? range?.startContainer;
    if (!node || !lineage(node as Element).includes(caretOwner)) return;
    selection?.collapse(node, position?.offset ?? range?.startOffset);
  }
  if (presses === 2) {
    selection?.modify("move", "backward", "word");
    selection?.modify("extend", "forward", "word");
  }
  fireSelectionChange(pressed);
}
