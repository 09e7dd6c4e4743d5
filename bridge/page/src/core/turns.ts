// Ways to let the page run. All but `delay` are prompt in a hidden tab too, which withholds timers and animation frames.

import { NativeMessageChannel, requestFrame, setTimer } from "./native";

/** Deeper than the promise chains that frameworks put between an event and its render. */
const MICROTASK_DEPTH = 64;

/** A window that is covered may get no frames though it does not count as hidden. */
const LONGEST_FRAME_MS = 500;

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

/** Resolves after the page's next animation frame, or in a hidden tab after a turn. */
export async function nextFrame(): Promise<void> {
  if (!document.hidden) {
    await new Promise((resolve) => {
      requestFrame(resolve);
      setTimer(resolve, LONGEST_FRAME_MS);
    });
  }
  await turn();
}

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimer(resolve, milliseconds));
}

/** Stands for the microtask checkpoint that follows each real event. */
export async function microtasks(): Promise<void> {
  for (let depth = 0; depth < MICROTASK_DEPTH; depth++) await 0;
}
