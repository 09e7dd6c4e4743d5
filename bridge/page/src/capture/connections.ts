// The app's sockets, event sources and workers, for whoever must follow what passes through them.

import { quietly } from "../core/native";

export type Connection =
  | { kind: "websocket"; url: string; target: WebSocket }
  | { kind: "eventsource"; url: string; target: EventSource }
  | { kind: "worker"; url: string; target: Worker | SharedWorker };

const listeners: ((connection: Connection) => void)[] = [];

/** Hears of each, synchronously, as it is constructed. */
export function onConnection(listener: (connection: Connection) => void): void {
  listeners.push(listener);
}

export function announceConnection(connection: Connection): void {
  for (const listener of listeners) quietly(() => listener(connection));
}
