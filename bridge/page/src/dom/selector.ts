// Parses selectors: CSS, @e12, role=button[name="Save"] and text=Save, chained with >>>.

import { clip, collapse } from "./text";

const MAX_SELECTOR = 4000;
const ROLE = /^role=([\w-]+)\s*(?:\[\s*name\s*=(.*)\])?$/s;
const QUOTED = /^(["'])(.*)\1$/s;
/** Up to the next `>>>` outside quotes. A quote opens only after `=`: elsewhere it is an apostrophe or an inch. */
const STEP = /(?<=^|>>>)(?:=\s*(["'])(?:\\.|[^\\])*?\1|(?!>>>).)*/gs;

export type SelectorStep =
  | { kind: "css"; css: string }
  | { kind: "ref"; number: number }
  | { kind: "role"; role: string; name?: string }
  | { kind: "text"; text: string; exact: boolean };

/** CSS is left for the browser to check. */
export function parseSelector(selector: string): SelectorStep[] {
  if (selector.length > MAX_SELECTOR) throw new Error(`The selector is over ${MAX_SELECTOR} characters. Shorten it.`);
  return (selector.match(STEP) as string[]).map((step) => parseStep(step.trim()));
}

function parseStep(step: string): SelectorStep {
  if (step.startsWith("@")) {
    if (!/^@e\d+$/.test(step)) throw invalidSelector(step);
    return { kind: "ref", number: Number(step.slice(2)) };
  }
  if (step.startsWith("role=")) {
    const [, role, name] = ROLE.exec(step) ?? [];
    if (!role) throw invalidSelector(step);
    return name === undefined ? { kind: "role", role } : { kind: "role", role, name: collapse(unquoted(name.trim())) };
  }
  if (step.startsWith("text=")) {
    const text = step.slice("text=".length).trim();
    if (!unquoted(text).trim()) throw invalidSelector(step);
    return { kind: "text", text: unquoted(text), exact: QUOTED.test(text) };
  }
  return { kind: "css", css: step };
}

function unquoted(text: string): string {
  return QUOTED.exec(text)?.[2]?.replace(/\\(.)/g, "$1") ?? text;
}

export function quoted(selector: string): string {
  return JSON.stringify(clip(selector, 200));
}

export function invalidSelector(selector: string): Error {
  return new Error(
    `${quoted(selector)} is not a valid selector. Use CSS, a ref such as @e12, role=button[name="Save"] or text=Save.`,
  );
}
