// Ways to let the page run that need neither a timer nor an animation frame, which hidden tabs withhold.

import { NativeMessageChannel } from "./native";

/** Deeper than the promise chains that frameworks put between an event and its render. */
const MICROTASK_DEPTH = 64;

const post = MessagePort.prototype.postMessage;
const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** Resolves in a task of its own, after the messages that the page has already posted. */
export function turn(): Promise<void> {
  if (!channel) {
    channel = new NativeMessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  post.call(channel.port2, 0);
  return new Promise((resolve) => waiting.push(resolve));
}

/** Stands for the microtask checkpoint that follows each real event. */
export async function microtasks(): Promise<void> {
  for (let depth = 0; depth < MICROTASK_DEPTH; depth++) await 0;
}
