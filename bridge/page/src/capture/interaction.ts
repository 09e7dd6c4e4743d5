// What the user does with a real mouse and keyboard.

import { isOwnNode } from "../core/address";
import { send } from "../core/link";
import type { Realm } from "../core/native";
import { emit } from "../core/outbox";
import { listen } from "../core/wrap";
import { describe } from "../dom/describe";
import { isSecretField } from "../dom/secrets";
import { textOf } from "../dom/text";
import { isElement } from "../dom/tree";
import { cap } from "./cap";
import { endRuns, summarise } from "./summaries";

const CONTROLS = "a,button,label,summary,[role=button],[role=menuitem],[role=option],[role=tab]";
const COMMAND_KEYS = /^(Enter|Escape|Tab|F\d+)$/;

/** A "show password" button can leave a field with nothing else to tell by. */
const secretFields = new WeakSet<Element>();
/** The browser also trusts the `input`, `submit` and `scroll` events that follow from a script's doing. */
let isUserActing = false;

function isSecret(element: Element): boolean {
  if (isSecretField(element)) secretFields.add(element);
  return secretFields.has(element);
}

function record(text: string): void {
  endRuns();
  emit({ type: "interaction", text });
}

function clicked(target: Element): string {
  const control = target.closest(CONTROLS) ?? target;
  const label = control.getAttribute("aria-label") ?? (control.matches("textarea,select") ? "" : textOf(control, 40));
  return `${describe(control)}${label && ` '${cap(label, 80)}'`}`;
}

function entered(field: Element): string {
  const { type, checked, value } = field as HTMLInputElement;
  if (type === "checkbox" || type === "radio") return `${checked ? "check" : "uncheck"} ${describe(field)}`;
  const content = typeof value === "string" ? cap(value, 200) : textOf(field, 200);
  return `input ${describe(field)} ${isSecret(field) ? "(secret, not recorded)" : `'${content}'`}`;
}

function pressed(event: KeyboardEvent, target: Element): void {
  const held = (["Control", "Meta", "Alt"] as const).filter((key) => event.getModifierState(key));
  // Option and AltGr type characters, and a lone character may be part of a secret in a closed shadow root.
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.length === 1;
  const isMove = event.key.startsWith("Arrow") && !target.matches("input,textarea,[contenteditable]");
  if (event.repeat || isSecret(target) || !(isShortcut || isMove || COMMAND_KEYS.test(event.key))) return;
  record(`key ${[...held, event.key].join("+")} in ${describe(target)}`);
}

export function captureInteraction(realm: Realm): void {
  for (const type of ["pointerdown", "click", "keydown", "beforeinput", "wheel"]) {
    listen(realm, type, (event) => {
      isUserActing = event.isTrusted;
    });
  }
  const on = <E extends Event>(type: string, listener: (target: Element, event: E) => void): void =>
    listen<E>(realm, type, (event) => {
      if (!isUserActing || !event.isTrusted) return;
      const path = event.composedPath() as Node[];
      if (!path.some(isOwnNode)) listener(path.find(isElement) ?? realm.document.documentElement, event);
    });
  listen(realm, "focusin", (event) => isSecret(event.composedPath()[0] as Element));
  // The app may send or log the value under any name, and the hub can only redact what it knows.
  for (const type of ["change", "focusout", "keydown"]) {
    listen<KeyboardEvent>(realm, type, (event) => {
      const field = event.composedPath()[0] as HTMLInputElement;
      if ((event.key ?? "Enter") === "Enter" && isSecret(field)) send({ type: "secret", value: field.value });
    });
  }
  for (const type of ["click", "dblclick", "contextmenu", "drop"])
    on(type, (target) => record(`${type} ${clicked(target)}`));
  on("submit", (form) => record(`submit ${describe(form)}`));
  on<KeyboardEvent>("keydown", (target, event) => pressed(event, target));
  on("input", (field) => {
    // Read now: by the time that the run ends, the app may have cleared the field.
    const text = entered(field);
    summarise(field, () => ({ type: "interaction", text }));
  });
  on("scroll", (target) => {
    const place = (): string => `${Math.round(target.scrollLeft)},${Math.round(target.scrollTop)}`;
    summarise("scroll", () => ({ type: "interaction", text: `scroll ${describe(target)} to ${place()}` }));
  });
}
