// What the page itself knows to be secret. The hub redacts; the page only tells it, and keeps these out of storage.

import type { Event } from "@wire/events";
import { keywords } from "../../../redact/names.json";
import { now } from "./native";

const MAX_ENTERED = 32;
const MAX_UNFINISHED_CHARACTERS = 200;
/** So long may an app still log a value that its field no longer holds. */
const LAG_MS = 1000;

/** A word that ends like the name of a credential. Many ordinary words do too. */
export const SECRET_WORD: RegExp = new RegExp(
  `(${keywords})(w(or)?d|ion|orization|id|s)?(?![a-z])|passw|token|sess`,
  "i",
);

/** The finished values of secret fields, oldest first. */
export const entered: string[] = [];
let unfinished: { value: string; ts: number }[] = [];
let isEditing = false;

export function noteKeystroke(value: string): void {
  isEditing = true;
  if (value.length > MAX_UNFINISHED_CHARACTERS) return;
  // A value's time is that at which it was replaced.
  for (const last of unfinished.slice(-1)) last.ts = now();
  unfinished = [...unfinished.slice(1 - MAX_ENTERED), { value, ts: now() }];
}

export function endEditing(): void {
  isEditing = false;
}

/** Returns whether the value is new. */
export function noteEntered(value: string): boolean {
  if (!value || entered.includes(value)) return false;
  if (entered.push(value) > MAX_ENTERED) entered.shift();
  return true;
}

/** The unfinished values that an event may hold. They are too short for the hub to look for anywhere else. */
export function beingTyped(event: Event): string[] | undefined {
  // The request that a form sends may have a user's name, with which the password starts.
  if (unfinished.length === 0 || (!isEditing && event.type === "http")) return undefined;
  const current = isEditing && unfinished.at(-1);
  unfinished = unfinished.filter((item) => item === current || now() - item.ts < LAG_MS);
  return unfinished.map(({ value }) => value);
}
