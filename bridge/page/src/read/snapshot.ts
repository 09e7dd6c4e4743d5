// The page as text and parts with roles. The hub turns them into an outline.

import type { Part, Piece, Snapshot, TakeSnapshot } from "@wire/reading";
import { controlOf, nameOf, roleOf, statesOf } from "../dom/a11y";
import { findOne } from "../dom/find";
import { reserveRefs } from "../dom/ref-numbers";
import { refOf } from "../dom/refs";
import { isSecretField } from "../dom/secrets";
import { clip, collapse } from "../dom/text";
import { isFrame, parentOf, styleOf, walk } from "../dom/tree";
import { hiddenReason, hidesInDetails } from "../dom/visibility";

const CONTROL =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|menuitem.*|tab|slider|spinbutton|treeitem)$/;
const NO_PART = /^(generic|presentation|none|document|rowgroup|legend|separator|paragraph|term|definition)$/;
/** Parts of these roles matter only when they have a name. */
const PART_IF_NAMED = /^(region|group|figure)$/;
/** These are many, and what they hold can be addressed. */
const NO_REF = /^(row|cell|gridcell|columnheader|rowheader|list|listitem|heading)$/;
const NO_CONTENT = /^(head|script|style|template|noscript|title|desc|defs)$/;
const NO_CHILDREN = /^(input|textarea|select|video|audio)$/;
const MEDIA = /^(iframe|frame|canvas|video|audio)$/;
const NAMING = "[aria-label],[aria-labelledby]";
const VALUE_SENT = 10_000;
/** Keeps the result within a frame, at three bytes a character. A part counts as `PART_COST` characters. */
const CHARACTERS_SENT = 2_500_000;
const PART_COST = 25;

interface Level {
  shown: boolean;
  pointer: boolean;
  inControl: boolean;
  breaksText: boolean;
  opened: boolean;
}

export function takeSnapshot({ selector, firstRef }: TakeSnapshot): Snapshot {
  const start = selector ? findOne(selector) : document.documentElement;
  const undisplayed = selector && !start.checkVisibility() && styleOf(start).display !== "contents";
  if (undisplayed) throw new Error(`That element is hidden (${hiddenReason(start)}). Use get_html to read it.`);
  reserveRefs(firstRef);

  const pieces: Piece[] = [];
  const levels: Level[] = [];
  let room = CHARACTERS_SENT;
  let run = "";
  const endRun = (): void => {
    const text = run && collapse(run);
    run = "";
    if (!text || room <= 0) return;
    pieces.push(clip(text, room));
    room -= text.length;
  };

  walk(start, {
    enter(element) {
      const tag = element.localName;
      if (room <= 0 || NO_CONTENT.test(tag) || isFolded(element)) return false;
      const style = styleOf(element);
      const { display } = style;
      if (display === "none") return false;
      const above = levels.at(-1);
      const shown = style.visibility === "visible";
      const pointer = style.cursor === "pointer";
      const part = shown ? partOf(element, pointer && !above?.pointer, above?.inControl ?? false) : undefined;
      const breaksText = part !== undefined || tag === "br" || !/^(inline|contents)$/.test(display);
      if (breaksText) endRun();
      if (part) {
        pieces.push(part);
        room -= PART_COST + (part.name?.length ?? 0) + (part.value?.length ?? 0) + (part.href?.length ?? 0);
      }
      if (part && tag === "select") {
        for (const option of (element as HTMLSelectElement).options) {
          run = option.hidden ? "" : option.label;
          endRun();
        }
      }
      if (NO_CHILDREN.test(tag) || style.contentVisibility === "hidden" || (!shown && isFrame(element))) {
        if (part) pieces.push(null);
        return false;
      }
      const inControl = (above?.inControl ?? false) || (part?.control === true && part.role !== "clickable");
      levels.push({ shown, pointer, inControl, breaksText, opened: part !== undefined });
      return true;
    },
    text(node) {
      if (levels.at(-1)?.shown && !isFolded(node)) run += node.data;
    },
    leave() {
      const level = levels.pop();
      if (level?.breaksText) endRun();
      if (level?.opened) pieces.push(null);
    },
  });
  endRun();
  const [url, title] = [clip(location.href, 2000), clip(document.title, 2000)];
  return { url, title, pieces, truncated: room <= 0, nextRef: reserveRefs(0) };
}

function isFolded(node: Node): boolean {
  return node.parentElement !== null && hidesInDetails(node.parentElement, node);
}

function partOf(element: Element, startsPointer: boolean, inControl: boolean): Part | undefined {
  const tag = element.localName;
  let role = roleOf(element);
  const plain = !element.hasAttributes();
  // Icons, and the hidden native inputs that component libraries keep for forms.
  if (!plain && element.matches('[aria-hidden=true]:is(img,svg,[role=img],[tabindex="-1"])')) return undefined;
  const named = (!plain && element.matches(NAMING)) || (tag === "svg" && element.querySelector(":scope>title"));
  const clickable = !inControl && !CONTROL.test(role) && isClickable(element, startsPointer);
  if (MEDIA.test(tag) && role === "generic") role = tag;
  else if (NO_PART.test(role) || (PART_IF_NAMED.test(role) && !named)) {
    if (!clickable && !named) return undefined;
    role = clickable ? "clickable" : tag === "svg" ? "img" : "group";
  }
  const control = clickable || CONTROL.test(role);
  const part: Part = { role };
  if (plain && !control && role !== "heading" && NO_REF.test(role)) return part;
  if (CONTROL.test(role) || named || role === "img" || MEDIA.test(tag)) part.name = clip(nameOf(element), VALUE_SENT);
  if (control || !(inControl || NO_REF.test(role))) part.ref = refOf(element);
  if (control) part.control = true;
  const states = statesOf(controlOf(element));
  if (isFrame(element) && !element.contentDocument) states.crossOrigin = true;
  if (tag === "input" && !/^(text|search|checkbox|radio|button|submit)$/.test((element as HTMLInputElement).type)) {
    states.type = (element as HTMLInputElement).type;
  }
  if (Object.keys(states).length > 0) part.states = states;
  if (role === "link") part.href = clip(element.getAttribute("href") ?? "", 2000);
  const value = currentValue(element);
  if (value) Object.assign(part, { value: clip(value, VALUE_SENT), secret: isSecretField(element) });
  return part;
}

/** React gives every element with an onClick an `onclick`, and its root too. */
function isClickable(element: Element, startsPointer: boolean): boolean {
  const labelled = controlOf(element);
  if (labelled !== element) return !labelled.checkVisibility({ visibilityProperty: true });
  const { onclick, tabIndex } = element as HTMLElement;
  const isRoot = (): boolean =>
    element === element.ownerDocument.body || parentOf(element) === element.ownerDocument.body;
  return (
    startsPointer ||
    (Boolean(onclick) && !(isRoot() && element.childElementCount > 0)) ||
    (element.hasAttribute("tabindex") && tabIndex >= 0 && (element.hasChildNodes() || element.matches(NAMING))) ||
    element.getAttribute("draggable") === "true"
  );
}

function currentValue(element: Element): string | null {
  const field = element as HTMLInputElement;
  switch (element.localName) {
    case "select":
      return Array.from((element as HTMLSelectElement).selectedOptions, ({ label }) => label).join(", ");
    case "input":
      return /^(checkbox|radio|button|submit|reset|image)$/.test(field.type) ? null : field.value;
    case "textarea":
    case "progress":
      return String(field.value);
    default:
      return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  }
}
