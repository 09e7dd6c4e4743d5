// Which form fields hold a credential. Their values go to the hub only to be replaced by a mark.

import names from "../../../redact/names.json";
import { rootsBelow } from "./tree";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/i;
/** Search boxes and pickers claim to be a new password, since that turns the browser's autofill off. */
const REFUSES_AUTOFILL =
  "[autocomplete=new-password]:is([role=combobox],[aria-autocomplete],[type=search],[type=email],[type=url])";
const anyOf = (words: string[]): string => `(${words.join("|")})`;
/** At the end of a name in lower case, with `_` between its words. */
const SECRET_ENDINGS = [
  `_${anyOf([...names.passwordAbbreviations, ...names.shortCodes])}`,
  anyOf([...names.secrets, ...names.forgeryTokens]),
  `(?<!_${anyOf(names.ordinaryTokenQualifiers)}_?)${anyOf(names.tokens)}`,
  `${anyOf(names.keyQualifiers)}_?key`,
  `${anyOf(names.codeQualifiers)}_?code`,
];
const SECRET_NAME = new RegExp(`${anyOf(names.passwords)}|${anyOf(SECRET_ENDINGS)}(_${anyOf(names.suffixes)})*_?$`);
const CARD_NAME = new RegExp(anyOf(names.cardNumbers));
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;

/** A "show password" button can leave a field with nothing else to tell by. */
const passwordFields = new WeakSet<Element>();

function isSecretName(name: string): boolean {
  const words = `_${name}`
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z]+/g, "_");
  return SECRET_NAME.test(words) || CARD_NAME.test(words.replaceAll("_", ""));
}

function isMarkedSecret(element: Element): boolean {
  if (element.localName !== "input" && element.localName !== "textarea") return false;
  const { type, name, id } = element as HTMLInputElement;
  if (HOLDS_NO_TEXT.test(type)) return false;
  if (type === "password") passwordFields.add(element);
  const isDeclared =
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") && !element.matches(REFUSES_AUTOFILL);
  return passwordFields.has(element) || isDeclared || isSecretName(name) || isSecretName(id);
}

/** The boxes of a code that has one for each character, or else the field alone. */
function boxesOf(field: Element): Element[] {
  const isBox = (input: Element): boolean =>
    input.localName === "input" && (input as HTMLInputElement).value.length < 2;
  if (field.localName !== "input" || !field.matches("[maxlength='1'],[inputmode=numeric]") || !isBox(field))
    return [field];
  for (let depth = 0, parent = field.parentElement; parent && depth < 3; depth++, parent = parent.parentElement) {
    const inputs = [...parent.querySelectorAll("input:not([type=hidden])")];
    if (inputs.length >= 4) return inputs.length <= 10 && inputs.every(isBox) ? inputs : [field];
  }
  return [field];
}

export function isSecretField(element: Element): boolean {
  return isMarkedSecret(element) || boxesOf(element).some((box) => box.matches("[autocomplete=one-time-code]"));
}

/** The field's value, or that of all the boxes that it is one of. */
export function wholeValue(field: Element): string {
  return boxesOf(field)
    .map((box) => (box as HTMLInputElement).value)
    .join("");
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
