// Stacks in the browser's own format. The hub maps them to source.

import { hubUrl } from "./address";
import { cap } from "./cap";
import { peek } from "./inspect";
import { now } from "./native";
import { withoutZoneFrames } from "./zone";

/** Enough to get from an HTTP client's or a framework's insides out to the app. */
const FRAMES = 30;
const STACK_CHARACTERS = 8192;
const STACKS_A_SECOND = 250;

const V8Error = Error as { stackTraceLimit?: number };

/** The stack of the code that called into Tabwire. */
export function callerStack(): string {
  const limit = V8Error.stackTraceLimit;
  if (limit !== undefined) V8Error.stackTraceLimit = FRAMES;
  let stack: string | undefined;
  try {
    stack = new Error().stack;
  } finally {
    if (limit !== undefined) V8Error.stackTraceLimit = limit;
  }
  const frames = withoutZoneFrames(
    String(stack)
      .replace(/^Error\n/, "")
      .split("\n"),
    isOwnFrame,
  );
  return cap(withoutOwnFrames(frames.join("\n")), STACK_CHARACTERS);
}

function isOwnFrame(frame: string): boolean {
  return frame.includes(`${hubUrl}/tabwire`);
}

function withoutOwnFrames(stack: string): string {
  const lines = stack.split("\n");
  return lines.filter((line) => !isOwnFrame(line)).join("\n");
}

/**
 * Takes Tabwire's frames out of an error that the browser made for the app. Chromium would otherwise put the error down
 * to a script of another origin, and keep it from the app's `unhandledrejection` listeners.
 */
export function removeOwnFrames(error: unknown): void {
  const stack = peek(error, "stack");
  if (typeof stack === "string" && stack.includes(`${hubUrl}/tabwire`))
    (error as Error).stack = withoutOwnFrames(stack);
}

/** A `callerStack` that gives up in a flood, since a stack costs more than all the rest of a console call. */
export function throttledStack(): () => string | undefined {
  let second = 0;
  let taken = 0;
  return () => {
    if (now() - second >= 1000) [second, taken] = [now(), 0];
    return taken++ < STACKS_A_SECOND ? callerStack() : undefined;
  };
}

export function stackOf(error: unknown): string | undefined {
  const stack = peek(error, "stack");
  if (!stack || typeof stack !== "string") return undefined;
  // V8 starts a stack with the message, which must not crowd out the frames.
  const frames = stack.indexOf("\n    at ");
  return cap(frames > 500 ? cap(stack.slice(0, frames), 500) + stack.slice(frames) : stack, STACK_CHARACTERS);
}
