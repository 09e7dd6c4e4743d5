// The React components around an element.

import type { Component, Owner, Site } from "@wire/source";
import { preview } from "../../values/preview";
import { type Fiber, fiberOf, framesOf, hooksOf, nameOfType, type ServerComponent } from "./fiber";
import { elementSources } from "./hook";

/** Libraries put many of their own between an element and the app's component. */
const MAX_OWNERS = 24;
const MAX_SEARCHED = 20_000;
const STATE_NAME = /\[\s*([\w$]+)[^\]]*\]\s*=[^;]*?\buse(?:State|Reducer)\b/g;

interface Child {
  props?: unknown;
  _debugStack?: Error;
  _payload?: { value?: Child };
}

export function ownersOf(element: Element): Owner[] | undefined {
  const start = fiberOf(element);
  if (!start) return undefined;
  const { root, path } = currentPath(start);
  const current = (fiber: Fiber): Fiber => (fiber.alternate && path.has(fiber.alternate) ? fiber.alternate : fiber);
  const owners: Owner[] = [];
  let node: Fiber | ServerComponent | null | undefined = current(start);
  while (node && owners.length < MAX_OWNERS) {
    const site: Site | undefined = isFiber(node) ? siteOf(node, root) : callSite(node.debugStack, true);
    node = isFiber(node) ? node._debugOwner : node.owner;
    if (node && isFiber(node)) node = current(node);
    owners.push({ site, component: node ? componentOf(node) : undefined });
  }
  const [first] = owners;
  return first?.site || first?.component ? owners : [{ component: serverComponentAround(start) }];
}

/** Before React 19, an element from the server has no owner. */
function serverComponentAround(fiber: Fiber): Component | undefined {
  for (let at: Fiber | null = fiber; at; at = at.return) {
    const name = at._debugInfo?.findLast((info) => info.name)?.name;
    if (name) return { name };
  }
  return undefined;
}

function isFiber(node: Fiber | ServerComponent): node is Fiber {
  return "memoizedProps" in node;
}

/** Each fiber has an outdated alternate, and a node may point to either. Only the way down from the root tells. */
function currentPath(fiber: Fiber): { root: Fiber; path: Set<Fiber> } {
  const upward: Fiber[] = [];
  for (let at: Fiber | null = fiber; at; at = at.return) upward.push(at);
  const top = upward.pop() as Fiber;
  const root = top.stateNode?.current ?? top;
  const path = new Set([root]);
  let parent: Fiber | null = root;
  for (const step of upward.reverse()) {
    let child: Fiber | null = parent?.child ?? null;
    while (child && child !== step && child !== step.alternate) child = child.sibling;
    if (child) path.add(child);
    parent = child;
  }
  return { root, path };
}

function siteOf(fiber: Fiber, root: Fiber): Site | undefined {
  const source = fiber.memoizedProps && elementSources.get(fiber.memoizedProps);
  if (source && !fiber._debugStack) return stackSite(framesOf(source.error), source.at, true);
  if (source && !isPlaceholder(source.error)) return callSite(source.error, true, source.at);
  if (fiber._debugSource) return { kind: "file", file: fiber._debugSource.fileName };
  if (!fiber._debugStack) return undefined;
  const latest = latestStack(fiber);
  if (latest && !isPlaceholder(latest)) return callSite(latest, true);
  // A fiber that was used again keeps its first element's stack, which may be another branch's.
  if (!isPlaceholder(fiber._debugStack)) return callSite(fiber._debugStack, !fiber.alternate);
  return callSite(stackFromSameOwner(fiber, root), false);
}

/** The stack of the element that the parent holds, for elements that were made before Tabwire or on a server. */
function latestStack(fiber: Fiber): Error | undefined {
  const children = [fiber.return, fiber.return?.alternate].map((parent) => parent?.memoizedProps?.children).flat(3);
  // An element from a server may come wrapped, to be loaded later.
  const elements = (children as (Child | undefined)[]).map((child) => child?._payload?.value ?? child);
  return elements.find((element) => element?.props === fiber.memoizedProps)?._debugStack;
}

/** React takes only so many stacks a second, and WebKit drops the frame of a function that returns an element. */
function isPlaceholder(error: Error): boolean {
  const [first, second] = framesOf(error);
  return /UnknownOwner|react.stack.bottom.frame|native code/.test(`${first} ${second}`);
}

/** The stack of any element that the same component wrote, which at least has the file. */
function stackFromSameOwner(fiber: Fiber, root: Fiber): Error | undefined {
  const typeOfOwner = ({ _debugOwner: owner }: Fiber): unknown => (owner && isFiber(owner) ? owner.type : owner);
  const pending = [root];
  for (let seen = 0; seen < MAX_SEARCHED && pending.length > 0; seen++) {
    const other = pending.pop() as Fiber;
    const stack = typeOfOwner(other) === typeOfOwner(fiber) && other._debugStack;
    if (stack && !isPlaceholder(stack)) return stack;
    pending.push(...[other.sibling, other.child].filter((next) => next !== null));
  }
  return undefined;
}

/** React 19's stacks begin in its JSX function. The next frame alone wrote the element. */
function callSite(error: Error | null | undefined, exact: boolean, at = Date.now()): Site | undefined {
  return error ? stackSite(framesOf(error).slice(1, 2), at, exact) : undefined;
}

function stackSite(frames: string[], at: number, exact: boolean): Site {
  return { kind: "stack", stack: frames.slice(0, 8).join("\n"), at, exact };
}

function componentOf(node: Fiber | ServerComponent): Component {
  if (!isFiber(node)) return { name: node.name, props: preview(node.props ?? {}) };
  const { children: _, ...props } = node.memoizedProps ?? {};
  const state = node.stateNode?.isReactComponent ? node.stateNode.state : hookState(node);
  return { name: nameOfType(node.type), props: preview(props), state: preview(state ?? {}) };
}

/** By name, where the component's text accounts for every state hook; else in order. */
function hookState(fiber: Fiber): unknown {
  const values = hooksOf(fiber)
    .filter((hook) => hook.queue?.lastRenderedReducer)
    .map((hook) => hook.memoizedState);
  const render = (fiber.type as { render?: unknown } | null)?.render ?? fiber.type;
  const names = [...String(render).matchAll(STATE_NAME)].map((match) => match[1]);
  if (names.length !== values.length) return values;
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}
