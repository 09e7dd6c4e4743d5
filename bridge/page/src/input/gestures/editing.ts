// Edits the text of the focused field or editor, and moves its caret, as keys do.

import { turn } from "../../core/turns";
import { isEditor } from "../../dom/a11y";
import { fireSelectionChange, markCaretPlaced } from "../caret";
import { fire, realmOf } from "../events";

/** The `execCommand` of each `inputType`. */
const COMMANDS = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
};
const CARET_MOVES: Record<string, [direction: string, granularity: string]> = {
  ArrowLeft: ["left", "character"],
  ArrowRight: ["right", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};
/** The text that a move of the caret passes. */
// biome-ignore format: a table
const SPANS_BEFORE: Record<string, RegExp> = {
  character: /.$/su, word: /\S*\s*$/, line: /\n?.*$/, lineboundary: /.*$/, documentboundary: /.*/s,
};
// biome-ignore format: a table
const SPANS_AFTER: Record<string, RegExp> = {
  character: /^./su, word: /^\s*\S*/, line: /^.*\n?/, lineboundary: /^.*/, documentboundary: /.*/s,
};
const TEXT_TYPES = /^(textarea|text|search|url|tel|password|email|number)$/;

export function takesText(element: Element): boolean {
  const isField = element.matches(":read-write") && TEXT_TYPES.test((element as HTMLInputElement).type);
  return isField || isEditor(element);
}

export function contentOf(field: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are elements
  const text = (field as HTMLElement).isContentEditable && (field as HTMLElement).innerText.replace(/\n$/, "");
  return text === false ? (field as HTMLInputElement).value : text;
}

export function inputOf(data: string): { inputType: keyof typeof COMMANDS; data?: string } {
  return data ? { inputType: "insertText", data } : { inputType: "deleteContentBackward" };
}

/** Edits at the selection. Editors that cancel `beforeinput` make the edit themselves. */
export async function edit(field: Element, input: ReturnType<typeof inputOf>): Promise<void> {
  if (!(await fire(field, "InputEvent", "beforeinput", input))) return;
  field.ownerDocument.execCommand(COMMANDS[input.inputType], false, input.data);
}

/** Selects all that this part of an editor holds, or with `toEnd` puts the caret after it. */
export async function selectContents(part: Element, toEnd = false): Promise<void> {
  const selection = realmOf(part).getSelection();
  selection?.selectAllChildren(toEnd ? lastBlockOf(part) : part);
  if (toEnd) selection?.collapseToEnd();
  fireSelectionChange(part);
  await turn();
}

/** `part` is a focused field, or a part of a focused editor. */
export async function moveCaretToEnd(part: Element): Promise<void> {
  const field = part as HTMLInputElement;
  if (field.isContentEditable) await selectContents(part, true);
  else if (typeof field.selectionStart === "number") field.setSelectionRange(field.value.length, field.value.length);
  // Email and number fields have no selection of their own.
  else field.ownerDocument.getSelection()?.modify("move", "forward", "lineboundary");
}

/** After the last paragraph there is no place for text: some browsers would start a new one. */
function lastBlockOf(part: Element): Element {
  const last = part.lastChild as HTMLElement | null;
  const isBlock = last?.isContentEditable && last.matches("p,div,ul,ol,li,blockquote,pre,h1,h2,h3,h4,h5,h6");
  return last && isBlock ? lastBlockOf(last) : part;
}

/** What a key does in text, other than inserting its character. False if it does nothing there. */
export async function runEditingKey(
  field: Element,
  { key = "", shiftKey, ctrlKey, metaKey }: KeyboardEventInit,
): Promise<boolean> {
  const hasCommandKey = ctrlKey || metaKey;
  const isLine = field.localName === "input";
  const move = CARET_MOVES[key];
  if (key === "Backspace") await edit(field, { inputType: "deleteContentBackward" });
  else if (key === "Delete") await edit(field, { inputType: "deleteContentForward" });
  else if (key === "Enter" && !isLine && !hasCommandKey) {
    await edit(field, { inputType: shiftKey || !isEditor(field) ? "insertLineBreak" : "insertParagraph" });
  } else if (key.toLowerCase() === "a" && hasCommandKey) {
    if (isEditor(field)) await selectContents(field);
    else (field as HTMLInputElement).select();
  } else if (move && !(isLine && move[1] === "line")) {
    const wider = { character: "word", lineboundary: "documentboundary" }[move[1]];
    moveCaret(field, move[0], (hasCommandKey && wider) || move[1], shiftKey === true);
    fireSelectionChange(field);
  } else return false;
  markCaretPlaced(field);
  return true;
}

function moveCaret(field: Element, direction: string, granularity: string, extend: boolean): void {
  const input = field as HTMLInputElement;
  const { selectionStart: start, selectionEnd: end, selectionDirection, value } = input;
  realmOf(field)
    .getSelection()
    ?.modify(extend ? "extend" : "move", direction, granularity);
  // Firefox keeps a field's selection apart from the document's.
  if (typeof start !== "number" || end === null || input.selectionStart !== start || input.selectionEnd !== end) return;
  const [anchor, caret] = selectionDirection === "backward" ? [end, start] : [start, end];
  const isBackward = direction === "left" || direction === "backward";
  const passed = (isBackward ? SPANS_BEFORE : SPANS_AFTER)[granularity];
  const distance = passed?.exec(isBackward ? value.slice(0, caret) : value.slice(caret))?.[0].length ?? 0;
  let to = caret + (isBackward ? -distance : distance);
  if (!extend && start !== end && granularity === "character") to = isBackward ? start : end;
  const from = extend ? anchor : to;
  input.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
}
