// The Svelte components around an element.

import type { Component, Site } from "@wire/source";
import { preview } from "../../values/preview";
import type { Inspector, WriteWatch } from "../adapter";
import { MAX_OWNERS, nameOfFile, type TemplateOwner, templateInspector } from "../template";

const MAX_VISITED = 5000;
const STATE_NAME = /\b(?:let|const|var) ([\w$]+) = \$\.tag(?:_proxy)?\(\s*\$\.(?:state|proxy|mutable_source)\(/g;

interface Block {
  type: string;
  file: string;
  line: number;
  componentTag?: string;
  parent: Block | null;
}

interface Signal {
  v: unknown;
  label?: string;
  deps?: Signal[] | null;
}

interface Effect {
  ctx: Context | null;
  deps: Signal[] | null;
  first: Effect | null;
  next: Effect | null;
}

interface Context {
  p: Context | null;
  s: object;
  /** The effect that the component was made in. */
  r: Effect | null;
  function?: Record<symbol, unknown>;
}

interface Meta {
  loc?: { file: string; line: number; char?: number };
  parent?: Block | null;
  component?: Context | null;
}

const templates = templateInspector(ownersOf);

export const inspector: Inspector = { ...templates, watchWrites };

/** Also names a component that throws. Its props are getters, which may not be run as the error is captured. */
function watchWrites(): WriteWatch {
  const state = templates.watchWrites();
  let failure: unknown;
  const onError = (event: ErrorEvent): void => {
    failure ??= event.error;
  };
  addEventListener("error", onError);
  return {
    include: state.include,
    stop: () => removeEventListener("error", onError),
    report: () => ({ ...state.report(), crashed: crashedIn(failure) }),
  };
}

/** The component innermost in an error's stack, if the page has just one of its kind. */
function crashedIn(error: unknown): Component | undefined {
  // Svelte's own addition to the message names whichever component was being updated.
  const owner = onlyComponent(/\/([^/]+\.svelte)[?:]/.exec((error as Error | undefined)?.stack ?? "")?.[1]);
  return owner && { name: owner.name, props: preview(owner.props()) };
}

function ownersOf(element: Element): TemplateOwner[] | undefined {
  const { loc, parent, component } = (element as { __svelte_meta?: Meta }).__svelte_meta ?? {};
  if (!loc) return undefined;
  let context = component ?? null;
  const ownerAt = (file: string, name: string, line: number): TemplateOwner => {
    // A snippet's elements are made inside the component that renders it.
    while (context && fileOf(context) !== file) context = context.p;
    const own = context;
    context = own?.p ?? null;
    const site: Site = { kind: "line", file, line, tag: name };
    return { site, name: nameOfFile(file), file, props: () => propsOf(own), state: () => (own ? stateOf(own) : {}) };
  };
  // Svelte 4, which alone has `char`, counts lines from 0.
  const owners = [ownerAt(loc.file, element.localName, loc.line + (loc.char === undefined ? 0 : 1))];
  let file = loc.file;
  for (let block = parent; block && owners.length < MAX_OWNERS; block = block.parent) {
    if (block.type !== "component" || block.file === file) continue;
    file = block.file;
    owners.push(ownerAt(file, block.componentTag ?? "", block.line));
  }
  return owners;
}

/** The one component on the page whose file has this name. */
function onlyComponent(name: string | undefined): TemplateOwner | undefined {
  const elements = new Map<Context, Element>();
  for (const element of name ? document.querySelectorAll("*") : []) {
    const { loc, component } = (element as { __svelte_meta?: Meta }).__svelte_meta ?? {};
    const isOwn = component && `/${loc?.file}`.endsWith(`/${name}`) && fileOf(component) === loc?.file;
    if (isOwn) elements.set(component, element);
  }
  const [only, other] = elements.values();
  return only && !other ? ownersOf(only)?.[0] : undefined;
}

function fileOf(context: Context): unknown {
  return tagOf(context, "filename");
}

/** Hot reloading puts a wrapper around the component's function. */
function codeOf(context: Context): string {
  return String((tagOf(context, "hmr") as { fn?: unknown } | undefined)?.fn ?? context.function);
}

function tagOf({ function: component = {} }: Context, name: string): unknown {
  const key = Object.getOwnPropertySymbols(component).find((symbol) => symbol.description === name);
  return key && component[key];
}

/** Props are getters of the parent's state. */
function propsOf(context: Context | null): object {
  return Object.fromEntries(Object.entries(context?.s ?? {}).filter(([name]) => !/^(children$|\$\$)/.test(name)));
}

/** State lives in closures. It can be reached only through the effects that read it, where it has a label. */
function stateOf(owner: Context): Record<string, unknown> {
  const declared = new Map<Context, string[]>();
  const namesIn = (context: Context): string[] => {
    const names = declared.get(context) ?? [...codeOf(context).matchAll(STATE_NAME)].map(([, name]) => name ?? "");
    declared.set(context, names);
    return names;
  };
  const state: Record<string, unknown> = {};
  const seen = new Set<Signal>();
  const effects = [owner.r?.first];
  for (let visited = 0; effects.length > 0 && visited < MAX_VISITED; visited++) {
    const effect = effects.pop();
    if (!effect) continue;
    effects.push(effect.next, effect.first);
    const signals = [...(effect.deps ?? [])];
    for (let signal = signals.pop(); signal && seen.size < MAX_VISITED; signal = signals.pop()) {
      if (seen.has(signal)) continue;
      seen.add(signal);
      signals.push(...(signal.deps ?? []));
      const [, name = "", rest] = /^([\w$]+)(\.[\w$]+)?$/.exec(signal.label ?? "") ?? [];
      let context = effect.ctx;
      while (context && !namesIn(context).includes(name)) context = context.p;
      if (context === owner && !signal.deps && typeof signal.v !== "symbol") state[name + (rest ?? "")] = signal.v;
    }
  }
  // A part adds nothing to its whole.
  return Object.fromEntries(
    Object.entries(state).filter(([name]) => !(name.includes(".") && name.replace(/\..*/, "") in state)),
  );
}
