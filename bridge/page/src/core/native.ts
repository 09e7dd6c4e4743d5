// The browser's own functions, taken before the app or Tabwire's capture can replace them.

import { outsideZone, unpatched } from "./zone";

export const now: () => number = Date.now;
export const stringify: typeof JSON.stringify = JSON.stringify;
export const parse: typeof JSON.parse = JSON.parse;
export const setTimer = unpatched("setTimeout").bind(window);
export const clearTimer = unpatched("clearTimeout").bind(window);
export const requestFrame = unpatched("requestAnimationFrame").bind(window);
export const microtask = unpatched("queueMicrotask").bind(window);
export const nativeFetch = window.fetch.bind(window);
export const NativeWebSocket = window.WebSocket;
export const NativeMutationObserver = unpatched("MutationObserver");
export const NativeMessageChannel = window.MessageChannel;

/** A window with its own constructors: the top one, or a same-origin frame. */
export type Realm = Window & typeof globalThis;

let swallowedListener: ((error: unknown) => void) | undefined;

export function onSwallowed(listener: (error: unknown) => void): void {
  swallowedListener = listener;
}

/** For an error of Tabwire's own that neither the app nor the agent is to see. It goes to the hub's debug log. */
export function swallow(error: unknown): undefined {
  try {
    swallowedListener?.(error);
  } catch {
    // The call stack may be full.
  }
}

/** Runs Tabwire's part of something that the app did, which must never fail on Tabwire's account. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return outsideZone(work);
  } catch (error) {
    return swallow(error);
  }
}

export function randomId(length: number): string {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => "abcdefghjkmnpqrstuvwxyz23456789"[byte % 31]).join("");
}
