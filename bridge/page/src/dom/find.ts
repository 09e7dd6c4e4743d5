// Selectors: CSS, @e12, role=button[name="Save"] and text=Save, chained with >>>.

import { isOwnNode } from "../core/address";
import { nameOf, roleOf } from "./a11y";
import { findByText } from "./find-text";
import { elementOf } from "./refs";
import { clip, collapse } from "./text";
import { isElement, type Root, rootsBelow, walk } from "./tree";

const MAX_SELECTOR = 4000;
const ROLE = /^role=([\w-]+)\s*(?:\[\s*name\s*=(.*)\])?$/s;
const QUOTED = /^(["'])(.*)\1$/s;
/** Up to the next `>>>` outside quotes. A quote opens only after `=`: elsewhere it is an apostrophe or an inch. */
const STEP = /(?<=^|>>>)(?:=\s*(["'])(?:\\.|[^\\])*?\1|(?!>>>).)*/gs;

type Scope = Document | Element;

/** The first match: the page's own elements come before those in shadow roots and frames. */
export function findOne(selector: string): Element {
  const [element] = find(selector, 1);
  if (!element) throw new Error(`No element matches ${quoted(selector)}. Take a snapshot to see what is on the page.`);
  return element;
}

export function findAll(selector: string): Element[] {
  return find(selector, Infinity);
}

/** Gives at least `enough` matches, if there are that many. */
function find(selector: string, enough: number): Element[] {
  if (selector.length > MAX_SELECTOR) throw new Error(`The selector is over ${MAX_SELECTOR} characters. Shorten it.`);
  const steps = selector.match(STEP) as string[];
  let scopes: Scope[] = [document];
  for (const [index, step] of steps.entries()) {
    const wanted = index === steps.length - 1 ? enough : Infinity;
    const found = outermost(scopes).flatMap((scope) => findStep(scope, step.trim(), wanted));
    scopes = scopes.length > 1 ? [...new Set(found)] : found;
  }
  return scopes as Element[];
}

/** Searching a scope inside another would only repeat the work. */
function outermost(scopes: Scope[]): Scope[] {
  let last: Scope | undefined;
  return scopes.filter((scope) => {
    if (last?.contains(scope)) return false;
    last = scope;
    return true;
  });
}

function findStep(scope: Scope, step: string, enough: number): Element[] {
  const start = isElement(scope) ? scope : scope.documentElement;
  if (step.startsWith("@")) return [findByRef(step)];
  if (step.startsWith("role=")) return best(findByRole(start, step));
  if (!step.startsWith("text=")) return findByCss(scope, step, enough);
  const text = step.slice("text=".length).trim();
  if (!unquoted(text).trim()) throw invalid(step);
  return best(findByText(start, unquoted(text), QUOTED.test(text)));
}

function findByRef(step: string): Element {
  if (!/^@e\d+$/.test(step)) throw invalid(step);
  const element = elementOf(Number(step.slice(2)));
  if (!element) throw new Error(`The ref ${step} is stale: its element is gone or was reused. Take a new snapshot.`);
  return element;
}

function findByCss(scope: Scope, css: string, enough: number): Element[] {
  const matchesIn = (root: Root | Element): Element[] => {
    try {
      const first = enough === 1 ? root.querySelector(css) : undefined;
      if (first === null) return [];
      if (first && !isOwnNode(first)) return [first];
      return [...root.querySelectorAll(css)].filter((element) => !isOwnNode(element));
    } catch {
      throw invalid(css);
    }
  };
  const near = matchesIn(scope);
  // An id names one element, so a hit ends the search.
  if (near.length >= enough || (near.length > 0 && /^#[\w-]+$/.test(css))) return near;
  return near.concat(rootsBelow(scope).flatMap(matchesIn));
}

function findByRole(scope: Element, step: string): Element[][] {
  const [, role, name] = ROLE.exec(step) ?? [];
  if (!role) throw invalid(step);
  const found: Element[] = [];
  walk(scope, {
    enter(element) {
      if (roleOf(element) === role) found.push(element);
      return true;
    },
  });
  if (name === undefined) return [found];
  const wanted = collapse(unquoted(name.trim()));
  const names = found.map(nameOf);
  return [
    found.filter((_, index) => names[index] === wanted),
    wanted ? found.filter((_, index) => names[index]?.toLowerCase().includes(wanted.toLowerCase())) : [],
  ];
}

/** Of matches in falling order of closeness, the closest that a user can see; else the closest. */
function best(tiers: Element[][]): Element[] {
  const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });
  return [...tiers.map((tier) => tier.filter(isShown)), ...tiers].find((tier) => tier.length > 0) ?? [];
}

function unquoted(text: string): string {
  return QUOTED.exec(text)?.[2]?.replace(/\\(.)/g, "$1") ?? text;
}

function quoted(selector: string): string {
  return JSON.stringify(clip(selector, 200));
}

function invalid(selector: string): Error {
  return new Error(
    `${quoted(selector)} is not a valid selector. Use CSS, a ref such as @e12, role=button[name="Save"] or text=Save.`,
  );
}
