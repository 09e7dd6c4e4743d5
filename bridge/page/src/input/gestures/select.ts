// Chooses an option of a select or combobox, and reads the choice back.

import { now } from "../../core/native";
import { turn } from "../../core/turns";
import { controlOf } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { clip } from "../../dom/text";
import { contains, focusedElement, isAttached } from "../../dom/tree";
import type { Step, Written } from "../step";
import { fill, replaceText } from "./fields";
import { parseKey, pressKey } from "./keyboard";
import { isSelected, Listbox, labelOf, scrollerOf } from "./listbox";
import { exactOption, pickOption } from "./options";
import { animationsEnded, comesTrue, frames, workEnded } from "./waits";

const TRIGGER = "select:not([aria-hidden=true]),[role=combobox],[aria-haspopup=listbox]";
const LONGEST_SCROLL_MS = 2000;

interface TextsBefore {
  shown: string[];
  nearby: string[];
  /** The labels of the other options. */
  others: string[];
}

export async function select(step: Step): Promise<Written> {
  const trigger = triggerOf(step.element);
  if (trigger.matches("select,input[list]")) return fill({ ...step, element: trigger });
  await animationsEnded(trigger);
  const list = new Listbox(trigger);
  const wasOpen = list.options.length > 0;
  const values = (step.value ?? "").split("\n");
  for (const [index, wanted] of values.entries()) await choose(step, list, wanted, index === values.length - 1);
  if (!wasOpen) await close(step, list);
  return undefined;
}

/** The control that the element is, labels, wraps, or is a part of. */
function triggerOf(element: Element): Element {
  const control = controlOf(element);
  if (control.matches(`${TRIGGER},select,[role=listbox],[role=menu],[role=tree]`)) return control;
  const near = [control.shadowRoot, control, control.matches("button,a") ? null : control.parentElement];
  for (const scope of near) {
    const comboboxes = scope?.querySelectorAll("[role=combobox]") ?? [];
    const found = comboboxes.length > 0 ? comboboxes : (scope?.querySelectorAll(TRIGGER) ?? []);
    const isPart = scope !== control.parentElement || scope?.matches(":not(body,form,main,:has(> label))");
    if (found[0] && found.length === 1 && isPart) return found[0];
  }
  return control.closest(TRIGGER) ?? control;
}

async function choose(step: Step, list: Listbox, wanted: string, isLast: boolean): Promise<void> {
  const { trigger } = list;
  const before = { shown: list.shownChoice, nearby: list.nearbyTexts };
  const noteAlreadyChosen = (label: string): void => {
    step.work.notes.add(`${describe(trigger)} already had ${quoted(label)}`);
  };
  // Choosing it again would clear it in a list that takes several. An input's text may be a mere search.
  const isShown = before.shown.includes(wanted) && (trigger as HTMLInputElement).value !== wanted;
  if (isShown && !list.options.some((option) => contains(trigger, option))) return noteAlreadyChosen(wanted);
  await open(step, list);
  const option = await findOption(step, list, wanted);
  const label = labelOf(option);
  if (isSelected(option) && option.closest("[aria-multiselectable=true],[role=menuitemcheckbox]")) {
    return noteAlreadyChosen(label);
  }
  const offered = list.options;
  const others = offered.map(labelOf).filter((other) => other !== label);
  await clickOption(step, list, option, label);
  await workEnded(step);
  const opensMore = list.options.includes(option) && list.options.some((shown) => !offered.includes(shown));
  // A menu's item runs a command, which leaves no choice to read.
  if (option.matches("[role=menuitem]") || (opensMore && !isLast)) return;
  if (await isChosen(step, list, label, { ...before, others })) return;
  const shown = list.shownChoice.join(" ");
  const state = shown ? `still shows ${quoted(shown)}` : "shows no choice";
  const cause = step.work.done ? "See its handler." : "Its work has not ended.";
  const next = opensMore ? "It opens further options: give each level on a line of its own." : cause;
  throw new Error(`${quoted(label)} was clicked, but ${describe(trigger)} ${state}. ${next}`);
}

/** Some comboboxes open only by a key, and some only once there is text to search for. */
async function open(step: Step, list: Listbox): Promise<void> {
  const { trigger } = list;
  const isOpen = (): boolean => list.options.length > 0;
  if (isOpen()) return;
  if (!list.isExpanded) await step.click(trigger);
  await step.work.quiet();
  if (list.searchField && !isOpen() && !list.isExpanded) await pressKey(trigger, parseKey("ArrowDown"));
  await comesTrue(step, isOpen);
}

/** Looks among the options that show, then among those that a search or scrolling brings. */
async function findOption(step: Step, list: Listbox, wanted: string): Promise<Element> {
  const exact = (): Element | undefined =>
    list.options.find((option) => option.getAttribute("data-value") === wanted) ??
    exactOption(list.options, labelOf, wanted);
  let found = exact();
  if (found) return found;
  const labels = new Set(list.options.map(labelOf));
  const { searchField } = list;
  if (searchField) {
    const earlier = (searchField as HTMLInputElement).value;
    await replaceText(searchField, wanted);
    await comesTrue(step, () => exact() !== undefined);
    // A row that offers to create the searched text, or repeats it, holds it too.
    found = exact() ?? list.options.find((option, _, all) => all.length === 1 && labels.has(labelOf(option)));
    if (found) return found;
    const results = list.options.map(labelOf).filter((label) => label.toLowerCase().startsWith(wanted.toLowerCase()));
    if (results.length === 1) return pickOption(list.options, labelOf, results[0] as string);
    for (const option of list.options) labels.add(labelOf(option));
    await replaceText(searchField, earlier);
    await step.work.quiet();
  }
  found = await scrollThrough(list, () => {
    for (const option of list.options) labels.add(labelOf(option));
    return exact();
  });
  if (found) return found;
  if (labels.size === 0 && !searchField) {
    throw new Error(`${describe(list.trigger)} shows no options. Name a select or a combobox.`);
  }
  const label = pickOption([...labels], (name) => name, wanted);
  found = await scrollThrough(list, () => exactOption(list.options, labelOf, label));
  return found ?? pickOption(list.options, labelOf, wanted);
}

/** A virtual list draws only the options that are scrolled into view. */
async function scrollThrough(list: Listbox, find: () => Element | undefined): Promise<Element | undefined> {
  const [first] = list.options;
  const scroller = first && scrollerOf(first);
  const deadline = now() + LONGEST_SCROLL_MS;
  let found = find();
  if (!scroller) return found;
  for (let top = 0; !found && top < scroller.scrollHeight && now() < deadline; top += scroller.clientHeight || 100) {
    scroller.scrollTo({ top, behavior: "instant" });
    if (document.hidden) scroller.dispatchEvent(new Event("scroll"));
    await frames(1);
    await turn();
    found = find();
  }
  return found;
}

/** A list may close, or draw its options anew, while the pointer waits for it to stop moving. */
async function clickOption(step: Step, list: Listbox, option: Element, label: string): Promise<void> {
  try {
    await step.click(option);
  } catch (error) {
    if (list.options.includes(option)) throw error;
    await animationsEnded(list.trigger);
    await open(step, list);
    await step.click(await findOption(step, list, label));
  }
}

/** Whether the widget shows the option as its choice, in its own words or by marking it in the list. */
async function isChosen(step: Step, list: Listbox, label: string, before: TextsBefore): Promise<boolean> {
  const { trigger } = list;
  const isGone = (): boolean => step.work.leaving || !isAttached(trigger) || !trigger.checkVisibility();
  const isMarked = (): boolean => {
    const option = list.isOpenOrInline ? exactOption(list.options, labelOf, label) : undefined;
    return option !== undefined && isSelected(option);
  };
  const isShown = (): boolean => {
    // While the list is open, an input's text is the search.
    if (list.isExpanded && (trigger as HTMLInputElement).value) return false;
    const shown = list.shownChoice;
    if (shown.includes(label) || shown.join(" ") === label) return true;
    if (list.nearbyTexts.includes(label) && !before.nearby.includes(label)) return true;
    // Such as a code for the option, or "3 chosen".
    return shown.some((text) => !before.shown.includes(text) && !before.others.includes(text));
  };
  if (await comesTrue(step, () => isGone() || isShown() || isMarked())) return true;
  if (list.isOpenOrInline || list.searchField || !step.work.done) return false;
  // A trigger with a fixed text, such as "Sort by", shows the choice only in its list.
  await animationsEnded(trigger);
  await open(step, list);
  await scrollThrough(list, () => exactOption(list.options, labelOf, label));
  const marked = isMarked();
  await close(step, list);
  return marked;
}

/** A list that takes several stays open, over whatever the next step needs. */
async function close(step: Step, list: Listbox): Promise<void> {
  if (!list.isExpanded || !isAttached(list.trigger)) return;
  // One that is about to close would leave the key to the dialog around it.
  await frames(2);
  if (!list.isExpanded) return;
  await pressKey(focusedElement() ?? list.trigger, parseKey("Escape"));
  await step.work.quiet();
}

function quoted(text: string): string {
  return JSON.stringify(clip(text, 80));
}
