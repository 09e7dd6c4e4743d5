// The console's methods: https://console.spec.whatwg.org

import type { ConsoleMethod, Level } from "@wire/events";
import { cap } from "../core/cap";
import { isA, isObject } from "../core/inspect";
import { microtask, quietly, type Realm } from "../core/native";
import { emit } from "../core/outbox";
import { stackOf, throttledStack } from "../core/stack";
import { wrap } from "../core/wrap";
import { outsideZone } from "../core/zone";
import { crashedComponent, readWarning, renderingStack } from "../frameworks";
import { asText, format } from "../values/format-string";
import { serialize } from "../values/serialize";

const LEVELS = ["log", "info", "debug", "warn", "error"] as const;
/** V8 wants 40 KB of stack to compile a function. */
const FRAMES_NEEDED = 1000;
const MAX_POSTPONED = 100;

const postponed: (() => void)[] = [];
const problemStack = throttledStack();
const ordinaryStack = throttledStack();

/** Serialising a proxy runs its traps, and they may log. */
let isSerializing = false;
let isLogging = false;

/** What each method other than the five levels prints for its arguments, if anything. */
function printers(): Record<string, (args: unknown[]) => unknown[] | undefined> {
  const counts = new Map<string, number>();
  const timers = new Map<string, number>();
  const labelled =
    (print: (label: string) => string) =>
    ([label = "default", ...rest]: unknown[]) => [print(asText(label)), ...rest];
  const count = (label: string, value: number): string => {
    counts.set(label, value);
    return `${label}: ${value}`;
  };
  const elapsed = (label: string): string => {
    const start = timers.get(label);
    return start === undefined
      ? `Timer '${label}' does not exist`
      : `${label}: ${(performance.now() - start).toFixed(1)}ms`;
  };
  const first = (args: unknown[]): unknown[] => args.slice(0, 1);
  return {
    dir: first,
    dirxml: format,
    table: first,
    trace: format,
    group: format,
    groupCollapsed: format,
    groupEnd: () => [],
    clear: () => [],
    assert: ([holds, ...rest]) => (holds ? undefined : ["Assertion failed", ...format(rest)]),
    count: labelled((label) => count(label, (counts.get(label) ?? 0) + 1)),
    countReset: labelled((label) => count(label, 0)),
    time: labelled((label) => {
      if (!timers.has(label)) timers.set(label, performance.now());
      return `${label}: timer started`;
    }),
    timeLog: labelled(elapsed),
    timeEnd: labelled((label) => {
      const text = elapsed(label);
      timers.delete(label);
      return text;
    }),
  };
}

function record(name: string, args: unknown[], printed: unknown[] | undefined): void {
  if (!printed) return;
  const plain = LEVELS.find((level) => level === name);
  const level: Level = plain ?? (name === "assert" ? "error" : "log");
  const isTraced = name === "trace" || name === "assert";
  let caller = isTraced || level === "error" || level === "warn" ? problemStack() : ordinaryStack();
  const error = args.find((arg) => isObject(arg) && quietly(() => isA(arg, "Error")));
  const stack = (error ? stackOf(error) : undefined) ?? (isTraced ? caller : undefined);
  const element = caller && !error && level === "error" && quietly(renderingStack);
  if (element) caller = `${cap(caller as string, 3000)}\n${element}`;
  const warning = level === "warn" ? quietly(() => readWarning(args)) : undefined;
  const component = error && level === "error" ? quietly(crashedComponent) : undefined;
  const method = plain ? undefined : (name as ConsoleMethod);
  emit({ type: "console", level, args: serialize(warning ?? printed), method, stack, caller, component });
}

/** Throws unless the call stack has room for this many more frames. */
function requireStackRoom(frames: number): number {
  return frames && requireStackRoom(frames - 1) + 1;
}

/** A call whose capture failed, as it does deep in a runaway recursion, is tried again on an empty stack. */
function capture(work: () => void, args: unknown[]): void {
  isSerializing = true;
  try {
    // Serialising takes an overflow for an unreadable object.
    if (postponed.length > 0 || args.some(isObject)) requireStackRoom(FRAMES_NEEDED);
    while (postponed.length > 0) quietly(postponed.shift() as () => void);
    outsideZone(work);
  } catch {
    if (postponed.length < MAX_POSTPONED) postponed[postponed.length] = work;
    microtask(() => capture(() => {}, []));
  } finally {
    isSerializing = false;
  }
}

export function captureConsole(realm: Realm): void {
  const methods = printers();
  for (const level of LEVELS) methods[level] = format;
  for (const [name, print] of Object.entries(methods)) {
    wrap(realm.console, name as keyof Console, (proceed, _, args) => {
      if (isSerializing) return undefined;
      if (isLogging) return proceed();
      capture(() => record(name, args, print(args)), args);
      isLogging = true;
      try {
        return proceed();
      } finally {
        isLogging = false;
      }
    });
  }
}
