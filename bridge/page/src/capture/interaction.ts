// What the user does with a real mouse and keyboard.

import type { InteractionEvent, InteractionKind } from "@wire/events";
import { actorOf } from "../core/actor";
import { isOwnNode } from "../core/address";
import { cap } from "../core/cap";
import type { Realm } from "../core/native";
import { emit } from "../core/outbox";
import { listen } from "../core/wrap";
import { describe } from "../dom/describe";
import { isSecretField } from "../dom/secrets";
import { textOf } from "../dom/text";
import { isElement } from "../dom/tree";
import { endRuns, summarise } from "./summaries";

const CONTROLS = "a,button,label,summary,[role=button],[role=menuitem],[role=option],[role=tab]";
const COMMAND_KEYS = /^(Enter|Escape|Tab|F\d+)$/;

/** The browser also trusts the `input`, `submit` and `scroll` events that follow from a script's doing. */
let isUserActing = false;

function record(interaction: InteractionEvent): void {
  endRuns();
  emit({ type: "interaction", ...interaction });
}

function clicked(kind: InteractionKind, target: Element): InteractionEvent {
  const control = target.closest(CONTROLS) ?? target;
  const label = control.getAttribute("aria-label") ?? (control.matches("textarea,select") ? "" : textOf(control, 40));
  return { kind, target: describe(control), label: cap(label, 80) || undefined };
}

function entered(field: Element): InteractionEvent {
  const { type, checked, value } = field as HTMLInputElement;
  const target = describe(field);
  if (type === "checkbox" || type === "radio") return { kind: checked ? "check" : "uncheck", target };
  if (isSecretField(field)) return { kind: "input", target };
  return { kind: "input", target, value: typeof value === "string" ? cap(value, 200) : textOf(field, 200) };
}

function pressed(event: KeyboardEvent, target: Element): void {
  const held = (["Control", "Meta", "Alt"] as const).filter((key) => event.getModifierState(key));
  // Option and AltGr type characters, and a lone character may be part of a secret in a closed shadow root.
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.length === 1;
  const isMove = event.key.startsWith("Arrow") && !target.matches("input,textarea,[contenteditable]");
  if (event.repeat || isSecretField(target) || !(isShortcut || isMove || COMMAND_KEYS.test(event.key))) return;
  record({ kind: "key", target: describe(target), value: [...held, event.key].join("+") });
}

export function captureInteraction(realm: Realm): void {
  for (const type of ["pointerdown", "click", "keydown", "beforeinput", "wheel"]) {
    listen(realm, type, (event) => {
      isUserActing = actorOf(event) === "user";
    });
  }
  const on = <E extends Event>(type: string, listener: (target: Element, event: E) => void): void =>
    listen<E>(realm, type, (event) => {
      if (!isUserActing || actorOf(event) !== "user") return;
      const path = event.composedPath() as Node[];
      if (!path.some(isOwnNode)) listener(path.find(isElement) ?? realm.document.documentElement, event);
    });
  for (const type of ["click", "dblclick", "contextmenu", "drop"] as const)
    on(type, (target) => record(clicked(type, target)));
  on("submit", (form) => record({ kind: "submit", target: describe(form) }));
  on<KeyboardEvent>("keydown", (target, event) => pressed(event, target));
  on("input", (field) => {
    // Read now: by the time that the run ends, the app may have cleared the field.
    const interaction = entered(field);
    summarise(field, () => ({ type: "interaction", ...interaction }));
  });
  on("scroll", (target) => {
    summarise("scroll", () => ({
      type: "interaction",
      kind: "scroll",
      target: describe(target),
      position: [Math.round(target.scrollLeft), Math.round(target.scrollTop)],
    }));
  });
}
