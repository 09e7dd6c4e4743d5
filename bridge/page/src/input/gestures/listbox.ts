// Reads a select or combobox that is built from ARIA roles: its options, and the choice that it shows.

import { nameOf } from "../../dom/a11y";
import { findAll } from "../../dom/find";
import { collapse } from "../../dom/text";
import { contains, lineage, type Root, styleOf, walk } from "../../dom/tree";
import { WIDGET_DEPTH } from "../widgets";

const OPTION = "[role=option],[role^=menuitem],[role=treeitem]";
const CONTROL = "input:not([type=hidden],[aria-hidden=true]),textarea,select,[role=combobox]";
const NOT_THE_CHOICE = "label,legend,[aria-live],[role=alert],[role=status],[role=listbox],[role=option]";

export class Listbox {
  /** Options that were showing before this one opened, and so belong to another. */
  private readonly foreign: Set<Element>;

  constructor(readonly trigger: Element) {
    this.foreign = new Set(this.isExpanded ? [] : shownOptions());
  }

  get isExpanded(): boolean {
    return this.trigger.getAttribute("aria-expanded") === "true";
  }

  /** False for a list that is closed, or still fading out. */
  get isOpenOrInline(): boolean {
    return this.trigger.getAttribute("aria-expanded") !== "false" && this.options.length > 0;
  }

  /** The options of the list that the trigger is or names. Failing that, those that have appeared. */
  get options(): Element[] {
    const lists = [this.trigger, ...this.referenced("aria-controls"), ...this.referenced("aria-owns")];
    const shown = shownOptions();
    const own = shown.filter((option) => lists.some((list) => contains(list, option)));
    const options = own.length > 0 ? own : shown.filter((option) => !this.foreign.has(option));
    return options[0] && !options.some(hasWidth) ? rowsBeside(options[0]) : options;
  }

  /** The text field that filters the options: the trigger, or one that the popup has focused. */
  get searchField(): Element | undefined {
    const focused = (this.trigger.getRootNode() as Root).activeElement;
    if (this.trigger.matches("input:read-write")) return this.trigger;
    return this.isExpanded && focused?.matches("input:read-write") ? focused : undefined;
  }

  /** The pieces of text in which the closed widget shows its choice. An input shows them in the box drawn around it. */
  get shownChoice(): string[] {
    const [own = this.trigger, parent = own, ...outer] = this.surroundings;
    return textsIn(own.localName === "input" ? ([own, parent, ...outer].find(hasBorder) ?? parent) : own);
  }

  /** With the texts beside the widget, such as the chips of one that takes several. */
  get nearbyTexts(): string[] {
    return textsIn(this.surroundings.at(-1) ?? this.trigger);
  }

  /** The trigger, and the closest ancestors that hold no other field. */
  private get surroundings(): Element[] {
    const closest = lineage(this.trigger).slice(0, WIDGET_DEPTH + 1);
    return closest.filter((at) => at.querySelectorAll(CONTROL).length <= 1);
  }

  private referenced(attribute: string): Element[] {
    const ids = this.trigger.getAttribute(attribute)?.split(/\s+/) ?? [];
    return ids.flatMap((id) => (this.trigger.getRootNode() as Root).getElementById?.(id) ?? []);
  }
}

export function labelOf(option: Element): string {
  return nameOf(option) || collapse(option.textContent ?? "");
}

export function isSelected(option: Element): boolean {
  return option.matches("[aria-selected=true],[aria-checked=true],[data-state=checked]");
}

/** What the options scroll in, if they do. */
export function scrollerOf(option: Element): Element | undefined {
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 1 && styleOf(at).overflowY !== "visible";
  return lineage(option)
    .slice(1)
    .find((at) => !at.matches("body,html") && scrolls(at));
}

function textsIn(box: Element): string[] {
  const pieces: string[] = [];
  walk(box, {
    enter(element) {
      if (element.matches("input") && element.matches(CONTROL)) pieces.push((element as HTMLInputElement).value);
      return !element.matches(NOT_THE_CHOICE);
    },
    text: ({ data }) => pieces.push(data),
  });
  return pieces.map((piece) => collapse(piece.replaceAll("\u200b", ""))).filter(Boolean);
}

function hasBorder(element: Element): boolean {
  return Number.parseFloat(styleOf(element).borderBottomWidth) > 0;
}

function shownOptions(): Element[] {
  return findAll(OPTION).filter((option) => option.checkVisibility({ visibilityProperty: true }));
}

function hasWidth(element: Element): boolean {
  return element.clientWidth > 0 || element.getBoundingClientRect().width > 0;
}

/**
 * A virtual list may keep its ARIA options in a box of no size, for screen readers, and draw rows with no role beside it.
 * The rows are taken to be the outermost elements that hold one line of text.
 */
function rowsBeside(option: Element): Element[] {
  const popup = lineage(option).find(hasWidth);
  if (!popup || popup.matches("body,html")) return [];
  const rows: Element[] = [];
  walk(popup, {
    enter(element) {
      if (!hasWidth(element)) return false;
      const hasText = element !== popup && element.textContent?.trim();
      const isRow = hasText && (styleOf(element).cursor === "pointer" || isOneLine(element));
      if (isRow) rows.push(element);
      return !isRow;
    },
  });
  return rows;
}

function isOneLine(element: Element): boolean {
  const boxes: DOMRect[] = [];
  walk(element, {
    enter: () => true,
    text({ data, parentElement }) {
      if (parentElement && data.trim()) boxes.push(parentElement.getBoundingClientRect());
    },
  });
  return boxes.every(({ top, bottom }) => boxes.every((other) => top < other.bottom && other.top < bottom));
}
