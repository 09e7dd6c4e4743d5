// Meets React's development build as its DevTools do, and notes where each JSX element is made.

import { now, quietly, type Realm } from "../core/native";
import type { Birth, Fiber } from "./fiber";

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
export const births = new WeakMap<object, Birth>();

/** For React 18, by component and position. A hot update makes a new component, and so new stacks. */
const birthsByPosition = new WeakMap<object, Map<string, Birth>>();

export function meetReact(realm: Realm): void {
  const host = realm as { [HOOK]?: DevToolsHook };
  if (!host[HOOK]) Object.defineProperty(host, HOOK, { value: bareHook(), writable: true, configurable: true });
  const hook = host[HOOK] as DevToolsHook;
  const inject = hook.inject;
  let watching = false;
  const meet = (renderer: Renderer): void => {
    if (renderer.bundleType !== DEVELOPMENT) return;
    renderers.push(renderer);
    if (!watching) quietly(() => watchBirths(realm));
    watching = true;
  };
  hook.renderers?.forEach(meet);
  hook.inject = function (renderer) {
    meet(renderer);
    return inject.call(this, renderer);
  };
}

/** What React and Fast Refresh expect of the hook. */
function bareHook(): DevToolsHook & Record<string, unknown> {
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
function watchBirths(realm: Realm): void {
  realm.Object.freeze = new Proxy(realm.Object.freeze, {
    apply(freeze, _, [value]) {
      try {
        if (Object.hasOwn(value, "_store")) {
          const element = value as JsxElement;
          if (element._debugStack) births.set(element.props, { error: element._debugStack, at: now() });
          else if (element._source) births.set(element.props, positionBirth(element));
        }
      } catch {
        // Whatever was frozen is not an element.
      }
      return freeze(value);
    },
  });
}

/** React 18's own line numbers are shifted by common plugins, so they serve only to take each stack once. */
function positionBirth({ _owner, _source }: JsxElement): Birth {
  const component = (_owner?.type ?? {}) as object;
  const known = birthsByPosition.get(component) ?? new Map<string, Birth>();
  const position = `${_source?.fileName}:${_source?.lineNumber}:${_source?.columnNumber}`;
  const birth = known.get(position) ?? { error: new Error(), at: now() };
  birthsByPosition.set(component, known.set(position, birth));
  return birth;
}

export function renderingFiber(): Fiber | undefined {
  for (const renderer of renderers) {
    const fiber = renderer.getCurrentFiber?.();
    if (fiber) return fiber;
  }
  return undefined;
}
