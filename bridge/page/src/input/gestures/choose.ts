// Checkboxes, and selects that are built from ARIA roles.

import { controlOf, nameOf } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { findAll } from "../../dom/find";
import { contains, type Root } from "../../dom/tree";
import type { Step, Written } from "../step";
import { fill, pickOption } from "./fields";

const CHECKABLE = "input:is([type=checkbox],[type=radio]),[aria-checked],[aria-pressed]";
const OPTION = "[role=option],[role^=menuitem],[role=treeitem]";
const OPTIONS_WAIT_MS = 2000;

function isChecked(control: Element): boolean {
  if (control.localName === "input") return (control as HTMLInputElement).checked;
  return (control.getAttribute("aria-checked") ?? control.getAttribute("aria-pressed")) === "true";
}

export async function check({ element, value, click, work }: Step): Promise<undefined> {
  const labelled = controlOf(element.matches(CHECKABLE) ? element : (element.closest("label") ?? element));
  const inner = (element.shadowRoot ?? element).querySelectorAll(CHECKABLE);
  const control = labelled.matches(CHECKABLE) ? labelled : inner.length === 1 ? inner[0] : undefined;
  if (!control) throw new Error(`${describe(element)} is not a checkbox, radio button or switch. Use click.`);
  const wanted = value !== "false";
  const state = wanted ? "checked" : "unchecked";
  if (isChecked(control) === wanted) {
    work.notes.add(`${describe(control)} was already ${state}`);
    return;
  }
  if (!wanted && control.matches("[type=radio],[role=radio]")) {
    throw new Error(`${describe(control)} is a radio button. Check another in its group to uncheck it.`);
  }
  await click(control);
  await work.quiet();
  if (control.isConnected && isChecked(control) !== wanted && work.done) {
    throw new Error(`${describe(control)} was clicked, but the page did not let it become ${state}. See its handler.`);
  }
}

export async function select(step: Step): Promise<Written> {
  const { element, value, click, work } = step;
  const trigger = controlOf(element);
  if (trigger.localName === "select" || element.querySelector(":scope > select:only-child")) return fill(step);
  const shown = (): Element[] =>
    findAll(OPTION).filter((option) => option.checkVisibility({ visibilityProperty: true }));
  const ownOptions = (): Element[] => {
    const ids = `${trigger.getAttribute("aria-controls")} ${trigger.getAttribute("aria-owns")}`.split(/\s+/);
    const lists = [trigger, ...ids.flatMap((id) => (trigger.getRootNode() as Root).getElementById(id) ?? [])];
    return shown().filter((option) => lists.some((list) => contains(list, option)));
  };

  let options = ownOptions();
  if (options.length === 0) {
    // With no aria-controls, the options that appear after the click are taken to be its own.
    const isOpen = trigger.getAttribute("aria-expanded") === "true";
    const others = new Set(isOpen ? [] : shown());
    const offered = (): Element[] => {
      const own = ownOptions();
      return own.length > 0 ? own : shown().filter((option) => !others.has(option));
    };
    if (!isOpen) await click(trigger);
    await work.quiet();
    if (offered().length === 0) await work.settledWithin(OPTIONS_WAIT_MS);
    options = offered();
  }
  if (options.length === 0) throw new Error(`${describe(trigger)} shows no options. Name a select or a combobox.`);
  const byValue = options.find((option) => option.getAttribute("data-value") === value);
  await click(byValue ?? pickOption(options, nameOf, value ?? ""));
  return undefined;
}
