// Which form fields hold a credential. Their values go to the hub only to be replaced by a mark.

import names from "../../../redact/names.json";
import { rootsBelow } from "./tree";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/i;
const SHORT_WORDS = [...names.passwordAbbreviations, ...names.shortCodes, ...names.pins];
const SECRET_NAME = new RegExp(
  [
    ...names.passwords,
    ...names.secrets,
    ...names.forgeryTokens,
    ...names.tokens.map((word) => `${word}(?!s|i[sz])`),
    ...names.keyQualifiers.map((word) => `${word}.?key`),
    ...names.cardNumbers.map((words) => words.replace(" ", ".?")),
    `(^|[^a-z])(${SHORT_WORDS.join("|")})($|[^a-z])`,
  ].join("|"),
  "i",
);
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;

/** Goes by name too, since a "show password" button turns the field into a plain one. */
export function isSecretField(element: Element): boolean {
  if (element.localName !== "input" && element.localName !== "textarea") return false;
  const { type, name, id } = element as HTMLInputElement;
  if (HOLDS_NO_TEXT.test(type)) return false;
  return (
    type === "password" ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    SECRET_NAME.test(`${name} ${id}`)
  );
}

/** What the secret fields among these elements hold now, and held in the markup. */
export function secretsIn(elements: Iterable<Element>): string[] {
  const fields = [...elements].filter(isSecretField) as HTMLInputElement[];
  return [...new Set(fields.flatMap((field) => [field.value, field.defaultValue]))].filter(Boolean);
}

/** Also true of a web component around a secret field, whose own `value` mirrors the field's. */
export function hasSecretValue(element: Element): boolean {
  const roots = element.shadowRoot && element.hasAttribute("value") ? rootsBelow(element) : [];
  return [element, ...roots.flatMap((root) => [...root.querySelectorAll("input,textarea")])].some(isSecretField);
}
