// Sends the errors that the page script swallows to the hub's debug log.

import { cap } from "./cap";
import { isObject, peek } from "./inspect";
import { onWelcome, send } from "./link";
import { onSwallowed } from "./native";

/** For each document. */
const MAX_MESSAGES = 20;
const MESSAGE_CHARACTERS = 1000;

const seen = new Set<string>();
const unsent: string[] = [];
let welcomed = false;

function messageOf(error: unknown): string {
  if (!isObject(error)) return String(error);
  const [message, stack] = [peek(error, "message"), peek(error, "stack")].map((part) =>
    typeof part === "string" ? part : "",
  );
  // Only V8 starts a stack with the message.
  return stack?.includes(message ?? "") ? stack : `${message}\n${stack}`;
}

function sendUnsent(): void {
  if (welcomed) for (const message of unsent.splice(0)) send({ type: "debug", message });
}

export function logSwallowedErrors(): void {
  onSwallowed((error) => {
    if (seen.size >= MAX_MESSAGES) return;
    const message = cap(messageOf(error), MESSAGE_CHARACTERS);
    if (seen.has(message)) return;
    seen.add(message);
    unsent.push(message);
    sendUnsent();
  });
  onWelcome((welcome) => {
    welcomed = welcome !== undefined;
    sendUnsent();
  });
}
