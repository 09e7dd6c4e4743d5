// Connects to React's development build as its DevTools do, and notes where each JSX element is made.

import { now, quietly, type Realm, swallow } from "../../core/native";
import { listen } from "../../core/wrap";
import type { ElementSource, Fiber } from "./fiber";

export interface Renderer {
  bundleType?: number;
  getCurrentFiber?: () => Fiber | null;
  currentDispatcherRef?: Record<string, unknown>;
}

interface DevToolsHook {
  renderers?: Map<number, Renderer>;
  inject(renderer: Renderer): number;
}

interface JsxElement {
  props: object;
  _owner?: Fiber | null;
  _debugStack?: Error;
  _source?: { fileName: string; lineNumber: number; columnNumber: number };
}

const HOOK = "__REACT_DEVTOOLS_GLOBAL_HOOK__";
const DEVELOPMENT = 1;

/** As many as React 19 takes. */
const STACKS_A_SECOND = 10_000;

const renderers: Renderer[] = [];
let joinCurrentHook = (): void => {};

/** React's development builds on the page. */
export function currentRenderers(): Renderer[] {
  // A module that `import()` loaded fires no event.
  joinCurrentHook();
  return renderers;
}

/** By props object, which is all that a fiber keeps of its latest element. Its own stack is that of its first. */
export const elementSources = new WeakMap<object, ElementSource>();

/** For React 18, by component and position. A hot update makes a new component, and so new stacks. */
const sourcesByPosition = new WeakMap<object, Map<string, ElementSource>>();

export function installHook(realm: Realm): void {
  // React DevTools installs its hook unless the window has one of its own, so the stub is inherited.
  if (!(HOOK in realm)) defineHook(realm.Window.prototype, stubHook(realm));
  let watching = false;
  const addRenderer = (renderer: Renderer): void => {
    if (renderer.bundleType !== DEVELOPMENT) return;
    renderers.push(renderer);
    if (!watching) quietly(() => watchNewElements(realm));
    watching = true;
  };
  let joined: DevToolsHook | undefined;
  const join = (): void => {
    const hook = (realm as { [HOOK]?: DevToolsHook })[HOOK];
    if (!hook || hook === joined) return;
    joined = hook;
    hook.renderers?.forEach(addRenderer);
    const inject = hook.inject;
    const value = function (this: DevToolsHook, renderer: Renderer): number {
      addRenderer(renderer);
      return inject.call(this, renderer);
    };
    Object.defineProperty(hook, "inject", { value, writable: true, configurable: true, enumerable: true });
  };
  join();
  // Any script may bring the real hook. React renders in a later task than the one that loads it.
  for (const type of ["load", "readystatechange"]) listen(realm.document, type, join);
  if (realm === window) joinCurrentHook = join;
}

function defineHook(owner: object, value: DevToolsHook): void {
  Object.defineProperty(owner, HOOK, { value, writable: true, configurable: true });
}

/** What React and Fast Refresh expect of the hook. */
function stubHook(realm: Realm): DevToolsHook {
  const known = new Map<number, Renderer>();
  const ignore = (): void => {};
  const fields = {
    renderers: known,
    supportsFiber: true,
    inject: (renderer: Renderer) => known.set(known.size + 1, renderer).size,
    onCommitFiberRoot: ignore,
    onCommitFiberUnmount: ignore,
  };
  const stub: DevToolsHook = new Proxy(fields, {
    // Whoever patches it, as Fast Refresh does, would otherwise have given the window a hook that nobody replaces.
    set(target, name, value) {
      if (!Object.hasOwn(realm, HOOK)) defineHook(realm, stub);
      return Reflect.set(target, name, value);
    },
  });
  return stub;
}

/** React freezes each new element, which is the one moment when it shows them without a build plugin. */
function watchNewElements(realm: Realm): void {
  let second = 0;
  let taken = 0;
  const mayTakeStack = (): boolean => {
    if (now() - second >= 1000) [second, taken] = [now(), 0];
    return taken++ < STACKS_A_SECOND;
  };
  realm.Object.freeze = new Proxy(realm.Object.freeze, {
    apply(freeze, _, [value]) {
      try {
        if (value && Object.hasOwn(value, "_store")) {
          const element = value as JsxElement;
          if (element._debugStack) elementSources.set(element.props, { error: element._debugStack, at: now() });
          else if (element._source) elementSources.set(element.props, sourceByPosition(element));
          // The React of Next.js 14's App Router keeps neither.
          else if (!("_source" in element) && mayTakeStack())
            elementSources.set(element.props, { error: new Error(), at: now() });
        }
      } catch (error) {
        swallow(error);
      }
      return freeze(value);
    },
  });
}

/** React 18's own line numbers are shifted by common plugins, so they serve only to take each stack once. */
function sourceByPosition({ _owner, _source }: JsxElement): ElementSource {
  const component = (_owner?.type ?? {}) as object;
  const known = sourcesByPosition.get(component) ?? new Map<string, ElementSource>();
  const position = `${_source?.fileName}:${_source?.lineNumber}:${_source?.columnNumber}`;
  const source = known.get(position) ?? { error: new Error(), at: now() };
  sourcesByPosition.set(component, known.set(position, source));
  return source;
}

export function renderingFiber(): Fiber | undefined {
  for (const renderer of currentRenderers()) {
    const fiber = renderer.getCurrentFiber?.();
    if (fiber) return fiber;
  }
  return undefined;
}
