// Connects to React's development build as its DevTools do, and notes where each JSX element is made.

import { now, quietly, type Realm, swallow } from "../../core/native";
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

export const renderers: Renderer[] = [];

/** By props object, which is all that a fiber keeps of its latest element. Its own stack is that of its first. */
export const elementSources = new WeakMap<object, ElementSource>();

/** For React 18, by component and position. A hot update makes a new component, and so new stacks. */
const sourcesByPosition = new WeakMap<object, Map<string, ElementSource>>();

export function installHook(realm: Realm): void {
  const host = realm as { [HOOK]?: DevToolsHook };
  if (!host[HOOK]) Object.defineProperty(host, HOOK, { value: stubHook(), writable: true, configurable: true });
  const hook = host[HOOK] as DevToolsHook;
  const inject = hook.inject;
  let watching = false;
  const addRenderer = (renderer: Renderer): void => {
    if (renderer.bundleType !== DEVELOPMENT) return;
    renderers.push(renderer);
    if (!watching) quietly(() => watchNewElements(realm));
    watching = true;
  };
  hook.renderers?.forEach(addRenderer);
  hook.inject = function (renderer) {
    addRenderer(renderer);
    return inject.call(this, renderer);
  };
}

/** What React and Fast Refresh expect of the hook. */
function stubHook(): DevToolsHook & Record<string, unknown> {
  const known = new Map<number, Renderer>();
  const ignore = (): void => {};
  return {
    renderers: known,
    supportsFiber: true,
    inject: (renderer) => known.set(known.size + 1, renderer).size,
    onCommitFiberRoot: ignore,
    onCommitFiberUnmount: ignore,
  };
}

/** React freezes each new element, which is the one moment when it shows them without a build plugin. */
function watchNewElements(realm: Realm): void {
  realm.Object.freeze = new Proxy(realm.Object.freeze, {
    apply(freeze, _, [value]) {
      try {
        if (value && Object.hasOwn(value, "_store")) {
          const element = value as JsxElement;
          if (element._debugStack) elementSources.set(element.props, { error: element._debugStack, at: now() });
          else if (element._source) elementSources.set(element.props, sourceByPosition(element));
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
  for (const renderer of renderers) {
    const fiber = renderer.getCurrentFiber?.();
    if (fiber) return fiber;
  }
  return undefined;
}
