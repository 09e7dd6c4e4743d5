// Who caused an event. A driver's real input is trusted like the user's, so only the bracket around it tells them apart.

import type { Actor } from "@wire/events";

let agentInputs = 0;

/** Every event that is dispatched while `input` runs is the agent's. */
export function asAgent<T>(input: () => T): T {
  agentInputs++;
  try {
    return input();
  } finally {
    agentInputs--;
  }
}

/** To be asked while an input event is being dispatched. */
export function actorOf(event: Event): Actor {
  if (agentInputs > 0) return "agent";
  return event.isTrusted ? "user" : "page";
}
