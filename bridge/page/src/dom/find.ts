// Finds the elements that a selector names.

import { isOwnNode } from "../core/address";
import { redacted } from "../core/redacted-text";
import { nameOf, roleOf } from "./a11y";
import { outsideDevTools } from "./dev-tools";
import { findByText } from "./find-text";
import { elementOf } from "./refs";
import { invalidSelector, parseSelector, quoted, type SelectorStep } from "./selector";
import { isElement, isTooling, type Root, rootsBelow, walk } from "./tree";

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
  const steps = parseSelector(selector);
  let scopes: Scope[] = [document];
  for (const [index, step] of steps.entries()) {
    const wanted = index === steps.length - 1 ? enough : Infinity;
    const found = outermost(scopes).flatMap((scope) => findStep(scope, step, wanted));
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

function findStep(scope: Scope, step: SelectorStep, enough: number): Element[] {
  const start = isElement(scope) ? scope : scope.documentElement;
  switch (step.kind) {
    case "css":
      return findByCss(scope, step.css, enough);
    case "ref":
      return [findByRef(step.number)];
    case "role":
      return best(findByRole(start, step.role, step.name));
    case "text":
      return best(findByText(start, step.text, step.exact));
  }
}

function findByRef(number: number): Element {
  const element = elementOf(number);
  if (!element)
    throw new Error(`The ref @e${number} is stale: its element is gone or was reused. Take a new snapshot.`);
  return element;
}

function findByCss(scope: Scope, css: string, enough: number): Element[] {
  // A dev tool's insides are found only from the tool itself, as in `nextjs-portal >>> button`.
  const isInTool = isElement(scope) && isTooling(scope);
  const wanted = (root: Root | Element, found: Element[]): Element[] =>
    (isInTool ? found : outsideDevTools(root, found)).filter((element) => !isOwnNode(element));
  const matchesIn = (root: Root | Element): Element[] => {
    try {
      const first = enough === 1 ? root.querySelector(css) : undefined;
      if (first === null) return [];
      if (first && wanted(root, [first]).length > 0) return [first];
      return wanted(root, [...root.querySelectorAll(css)]);
    } catch {
      throw invalidSelector(css);
    }
  };
  const near = matchesIn(scope);
  // An id names one element, so a hit ends the search.
  if (near.length >= enough || (near.length > 0 && /^#[\w-]+$/.test(css))) return near;
  return near.concat(rootsBelow(scope).flatMap(matchesIn));
}

function findByRole(scope: Element, role: string, wanted: string | undefined): Element[][] {
  const found: Element[] = [];
  walk(scope, {
    enter(element) {
      if (roleOf(element) === role) found.push(element);
      return true;
    },
  });
  if (wanted === undefined) return [found];
  const names = wanted ? redacted(found.map(nameOf), wanted) : found.map(nameOf);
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
