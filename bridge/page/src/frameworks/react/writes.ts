// React state that changes during an action, and the memos that did not follow it.

import type { KeptMemo, Site, StateChange } from "@wire/source";
import { now, quietly, swallow } from "../../core/native";
import { preview } from "../../values/preview";
import type { WriteWatch } from "../adapter";
import { type Fiber, fiberOf, framesOf, type Hook, hooksOf, nameOfType } from "./fiber";
import { currentRenderers, type Renderer } from "./hook";

/** Of each kind. Most are a library's, which only the hub can tell. */
const MAX_NOTED = 40;
/** Enough to pass through a library's hooks to their caller, and too few to reach whoever asked React to render. */
const HOOK_FRAMES = 7;
const OWN_FRAMES = 3;
const HOOKS = ["useState", "useReducer", "useSyncExternalStore", "useMemo"];

type Dispatcher = Record<string, (...args: unknown[]) => unknown>;

/** Hooks are watched in every component, and class state around the action's target. */
export function watchWrites(): WriteWatch {
  const changes = new Map<unknown, StateChange>();
  const memos = new Map<unknown, KeptMemo>();
  const comparisons: (() => StateChange[])[] = [];
  const changed = new WeakSet<Fiber>();

  function afterHook(fiber: Fiber, name: string, [compute]: unknown[], result: unknown, site: () => Site): void {
    const hooks = hooksOf(fiber);
    const index = hooks.findLastIndex((hook) => name === "useMemo" || hook.queue);
    const [hook, old] = [hooks[index], hooksOf(fiber.alternate)[index]] as (Hook | undefined)[];
    if (!hook || !old) return;
    const same = Object.is(hook.memoizedState, old.memoizedState);
    const component = nameOfType(fiber.type);
    if (name !== "useMemo") {
      if (same) return;
      changed.add(fiber);
      const known = changes.get(hook.queue);
      if (known) known.after = hook.memoizedState;
      else if (changes.size < MAX_NOTED) {
        changes.set(hook.queue, { component, before: old.memoizedState, after: hook.memoizedState, site: site() });
      }
    } else if (same && Object.is((hook.memoizedState as unknown[])[0], result) && memos.size < MAX_NOTED) {
      const [next, last] = [fiber.pendingProps ?? {}, fiber.alternate?.memoizedProps ?? {}];
      const reads = [...new Set(String(compute).match(/[\w$]+/g))].slice(0, 200);
      const props = Object.keys(next).filter((key) => !Object.is(next[key], last[key]) && reads.includes(key));
      if (changed.has(fiber) || props.length > 0)
        memos.set(hook.memoizedState, { component, reads, props, site: site() });
    }
  }

  const restores = currentRenderers().map((renderer) => quietly(() => interceptHooks(renderer, afterHook)));
  return {
    include(element) {
      comparisons.push(...classComparisons(element));
    },
    stop() {
      for (const restore of restores.splice(0).reverse()) restore?.();
    },
    report: () => ({
      changes: [...changes.values(), ...comparisons.flatMap((compare) => compare())].map((change) => ({
        ...change,
        before: preview(change.before),
        after: preview(change.after),
      })),
      memos: [...memos.values()],
    }),
  };
}

function classComparisons(element: Element): (() => StateChange[])[] {
  const comparisons = [];
  for (let fiber = fiberOf(element) ?? null; fiber; fiber = fiber.return) {
    const { stateNode: instance, type } = fiber;
    if (!instance?.isReactComponent) continue;
    const before = instance.state;
    comparisons.push(() =>
      before === instance.state ? [] : [{ component: nameOfType(type), before, after: instance.state }],
    );
  }
  return comparisons;
}

/** Hears of each hook call in the renders that React does anyway. Returns the way to stop. */
function interceptHooks(
  { currentDispatcherRef: shared, getCurrentFiber }: Renderer,
  listener: (fiber: Fiber, name: string, args: unknown[], result: unknown, site: () => Site) => void,
): (() => void) | undefined {
  const key = shared && "H" in shared ? "H" : "current";
  // Renderers can share one React, whose hooks are then intercepted already.
  if (!shared || Object.getOwnPropertyDescriptor(shared, key)?.get) return undefined;
  const wrappers = new Map<Dispatcher, Dispatcher>();
  const wrap = (dispatcher: Dispatcher): Dispatcher => {
    const wrapper: Dispatcher = { ...dispatcher };
    for (const name of HOOKS) {
      wrapper[name] = (...args) => {
        const result = dispatcher[name]?.(...args);
        const fiber = getCurrentFiber?.();
        try {
          if (fiber?.alternate) listener(fiber, name, args, result, hookSite);
        } catch (error) {
          swallow(error);
        }
        return result;
      };
    }
    // React saves the dispatcher that it reads, and sets it again later.
    wrappers.set(dispatcher, wrapper).set(wrapper, wrapper);
    return wrapper;
  };
  let current = shared[key] as Dispatcher | null;
  Object.defineProperty(shared, key, {
    get: () => current && (wrappers.get(current) ?? wrap(current)),
    set(next) {
      current = next;
    },
  });
  return () => {
    const [original = null] = [...wrappers].find(([, wrapper]) => wrapper === current) ?? [current];
    Object.defineProperty(shared, key, { value: original, writable: true });
  };
}

function hookSite(): Site {
  return {
    kind: "stack",
    stack: framesOf(new Error())
      .slice(OWN_FRAMES, OWN_FRAMES + HOOK_FRAMES)
      .join("\n"),
    at: now(),
    exact: true,
  };
}
