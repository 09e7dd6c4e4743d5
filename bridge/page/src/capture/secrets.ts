// Tells the hub of the secrets that only the page can know: what is entered in secret fields, and what is stored under a
// credential's name. The app may log or send them under any name, and the hub can only redact what it knows.

import type { Secret } from "@wire/link";
import { onWelcome, send } from "../core/link";
import { quietly, type Realm } from "../core/native";
import { beforeFlush, outputCount } from "../core/outbox";
import { endEditing, entered, noteEntered, noteKeystroke, SECRET_WORD } from "../core/secrets";
import { listen } from "../core/wrap";
import { isSecretField, wholeValue } from "../dom/secrets";
import { onRequest } from "./requests";

const MAX_STORED_KEYS = 200;
const MAX_STORED_CHARACTERS = 32_000;

/** The stored values as this hub last saw them, or nothing without a hub. */
let reported: Map<string, string> | undefined;
let latestInput = "";
let outputAtLastReport = -1;

function report(secrets: Secret[]): void {
  if (secrets.length > 0) send({ type: "secrets", secrets });
}

function reportEntered(value: string): void {
  if (noteEntered(value)) report([{ value }]);
}

export function reportStored(): void {
  outputAtLastReport = outputCount;
  const secrets: Secret[] = [];
  const add = (store: string, name: string, value: string): void => {
    if (!reported || value.length > MAX_STORED_CHARACTERS || reported.get(store + name) === value) return;
    if (reported.size > 4 * MAX_STORED_KEYS) reported.clear();
    reported.set(store + name, value);
    if (SECRET_WORD.test(`${name} ${value}`)) secrets.push({ name, value });
  };
  quietly(() => {
    for (const [, name = "", value = ""] of document.cookie.matchAll(/([^=; ]+)=([^;]*)/g)) add("cookie", name, value);
  });
  for (const store of ["localStorage", "sessionStorage"] as const) {
    quietly(() => {
      const storage = window[store];
      for (const name of Object.keys(storage).slice(0, MAX_STORED_KEYS)) add(store, name, storage.getItem(name) ?? "");
    });
  }
  report(secrets);
}

export function captureSecrets(realm: Realm): void {
  const onField = (type: string, listener: (value: string, event: KeyboardEvent) => void): void =>
    listen<KeyboardEvent>(realm, type, (event) => {
      const field = event.composedPath()[0] as HTMLInputElement;
      if (isSecretField(field)) listener(wholeValue(field), event);
    });
  // Merely asking remembers the field, before a "show password" button changes its type.
  onField("focusin", () => {});
  onField("input", (value) => {
    latestInput = value;
    noteKeystroke(value);
  });
  for (const type of ["change", "focusout", "keydown"]) {
    onField(type, (value, { key = "Enter" }) => {
      if (key !== "Enter") return;
      endEditing();
      reportEntered(value);
    });
  }
  if (realm !== window) return;
  // A form may send itself at the last digit, with no `change`.
  onRequest(() => reportEntered(latestInput));
  beforeFlush(() => {
    reportEntered(latestInput);
    if (outputCount !== outputAtLastReport) reportStored();
  });
  onWelcome((welcome) => {
    reported = welcome && new Map();
    outputAtLastReport = -1;
    report(entered.map((value) => ({ value })));
  });
}
