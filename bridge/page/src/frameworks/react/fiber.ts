// The parts of React's development build that Tabwire reads.

export interface Hook {
  memoizedState: unknown;
  queue: { lastRenderedReducer?: unknown } | null;
  next: Hook | null;
}

export interface Fiber {
  type: unknown;
  stateNode: { current?: Fiber; isReactComponent?: object; state?: unknown } | null;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  memoizedProps: Record<string, unknown> | null;
  pendingProps: Record<string, unknown> | null;
  memoizedState: unknown;
  _debugOwner?: Fiber | ServerComponent | null;
  /** The server components that rendered it, outermost first. */
  _debugInfo?: Partial<ServerComponent>[] | null;
  _debugStack?: Error | null;
  _debugSource?: { fileName: string } | null;
}

export interface ServerComponent {
  name: string;
  props?: unknown;
  owner?: Fiber | ServerComponent | null;
  debugStack?: Error | null;
}

/** Where and when a JSX element was made. */
export interface ElementSource {
  error: Error;
  at: number;
}

interface Named {
  displayName?: string;
  name?: string;
  render?: Named;
  type?: Named;
}

export function fiberOf(element: Element): Fiber | undefined {
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  return key ? (element as unknown as Record<string, Fiber>)[key] : undefined;
}

/** Sees through `memo` and `forwardRef`. */
export function nameOfType(type: unknown): string {
  const named = type as Named | undefined;
  return named ? named.displayName || named.name || nameOfType(named.render ?? named.type) : "Anonymous";
}

export function hooksOf(fiber: Fiber | null): Hook[] {
  const hooks: Hook[] = [];
  for (let hook = fiber?.memoizedState as Hook | null; hook && "queue" in hook; hook = hook.next) hooks.push(hook);
  return hooks;
}

/** The frames of a stack, without the line that Chromium puts before them. */
export function framesOf(error: Error): string[] {
  return (error.stack ?? "").split("\n").filter((line) => !line.startsWith("Error"));
}
