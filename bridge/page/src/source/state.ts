// Component state that changes during an action, and the memos that did not follow it.

import type { KeptMemo, Site, StateChange, StateReport } from "@wire/source";
import { now, quietly, stringify } from "../core/native";
import { lineage } from "../dom/tree";
import { hasTemplate, sourceModule } from "./explain";
import { type Fiber, fiberOf, framesOf, type Hook, hooksOf, nameOfType } from "./fiber";
import { preview } from "./preview";
import { type Renderer, renderers } from "./react";

/** Of each kind. Most are a library's, which only the hub can tell. */
const MAX_NOTED = 40;
/** Enough to pass through a library's hooks to their caller, and too few to reach whoever asked React to render. */
const HOOK_FRAMES = 7;
const OWN_FRAMES = 3;
const HOOKS = ["useState", "useReducer", "useSyncExternalStore", "useMemo"];

type Dispatcher = Record<string, (...args: unknown[]) => unknown>;

export interface StateWatch {
  /** Also watches the Vue, Svelte and class components around an element that is about to be acted on. */
  include(element: Element): Promise<void>;
  /** Must be called, whatever became of the action. */
  stop(): void;
  report(): StateReport | undefined;
}

export function watchState(): StateWatch {
  const changes = new Map<unknown, StateChange>();
  const memos = new Map<unknown, KeptMemo>();
  const comparisons: (() => StateChange[])[] = [];
  const changed = new WeakSet<Fiber>();
  let module: Awaited<ReturnType<typeof sourceModule>> | undefined;
  let failure: unknown;
  const onError = (event: Event): void => {
    failure ??= (event as ErrorEvent).error;
  };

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

  const restores = renderers.map((renderer) => quietly(() => interceptHooks(renderer, afterHook)));
  return {
    async include(element) {
      comparisons.push(...classComparisons(element));
      if (!lineage(element).some(hasTemplate)) return;
      // A policy that forbids the module must not fail the action.
      module = await sourceModule().catch(() => undefined);
      addEventListener("error", onError);
      const compare = quietly(() => module?.rememberState(element, preview));
      if (compare) comparisons.push(compare);
    },
    stop() {
      removeEventListener("error", onError);
      for (const restore of restores.splice(0).reverse()) restore?.();
    },
    report() {
      const all = [...changes.values(), ...comparisons.flatMap((compare) => quietly(compare) ?? [])];
      const crashed = quietly(() => module?.crashedIn(failure, preview));
      if (all.length === 0 && !crashed) return undefined;
      const shown = all
        .filter(({ before, after }) => !Object.is(before, after))
        .map((change) => ({ ...change, before: preview(change.before), after: preview(change.after) }))
        .filter(({ before, after }) => stringify(before) !== stringify(after));
      return { crashed, changes: shown, memos: [...memos.values()] };
    },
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
        } catch {
          // The render must go on.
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
