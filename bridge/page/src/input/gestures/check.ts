// Checks and unchecks checkboxes, radio buttons and switches.

import { controlOf } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { isAttached } from "../../dom/tree";
import type { Step } from "../step";
import { animationsEnded, comesTrue, workEnded } from "./waits";

const CHECKABLE = "input:is([type=checkbox],[type=radio]),[aria-checked],[aria-pressed]";

export async function check(step: Step): Promise<undefined> {
  const { element, value, click, work } = step;
  const control = checkableOf(element);
  const wanted = value !== "false";
  const name = wanted ? "checked" : "unchecked";
  const isDone = (): boolean => stateOf(control) === wanted;
  if (isDone()) {
    work.notes.add(`${describe(control)} was already ${name}`);
    return;
  }
  if (!wanted && control.matches("[type=radio],[role=radio]")) {
    throw new Error(`${describe(control)} is a radio button. Check another in its group to uncheck it.`);
  }
  await animationsEnded(control);
  const wasMixed = stateOf(control) === "mixed";
  await click(control);
  await workEnded(step);
  // From the mixed state, a click leads to whichever the page chooses.
  if (wasMixed && isAttached(control) && stateOf(control) === !wanted) {
    await click(control);
    await workEnded(step);
  }
  if (await comesTrue(step, () => work.leaving || (currentStateOf(step, control) ?? wanted) === wanted)) return;
  const cause = work.done ? "the page did not let it become" : "its work has not ended and it is not yet";
  throw new Error(`${describe(control)} was clicked, but ${cause} ${name}. See its handler.`);
}

/** The control that the element is, labels, wraps alone, or lies in. */
function checkableOf(element: Element): Element {
  if (element.matches(CHECKABLE)) return element;
  const labelled = controlOf(element.closest("label") ?? element);
  if (labelled.matches(CHECKABLE)) return labelled;
  // A styled control may keep a hidden native one for its form.
  const inner = [...(element.shadowRoot ?? element.closest("label") ?? element).querySelectorAll(CHECKABLE)].filter(
    (control) => !control.matches("[aria-hidden=true]"),
  );
  const control = inner.length === 1 ? inner[0] : (element.closest(CHECKABLE) ?? controlLabelledBy(element));
  if (!control) throw new Error(`${describe(element)} is not a checkbox, radio button or switch. Use click.`);
  return control;
}

function controlLabelledBy(label: Element): Element | null {
  const root = label.getRootNode() as Document;
  return label.id ? root.querySelector(`:is(${CHECKABLE})[aria-labelledby~="${CSS.escape(label.id)}"]`) : null;
}

function stateOf(control: Element): boolean | "mixed" {
  const { checked, indeterminate } = control as HTMLInputElement;
  const aria = control.getAttribute("aria-checked") ?? control.getAttribute("aria-pressed");
  if (indeterminate || aria === "mixed") return "mixed";
  return control.localName === "input" ? checked : aria === "true";
}

/** A page may draw the control anew. Only an id tells that it is the same one; a control that has gone has no state. */
function currentStateOf({ element }: Step, control: Element): boolean | "mixed" | undefined {
  const current = isAttached(control) ? control : element.ownerDocument.getElementById(control.id);
  return current ? stateOf(current) : undefined;
}
