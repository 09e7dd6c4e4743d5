// The app's own WebSockets: their opening, frames and end.

import type { Direction } from "@wire/events";
import { isToolingUrl } from "../core/address";
import { cap } from "../core/cap";
import { isObject } from "../core/inspect";
import { quietly, type Realm } from "../core/native";
import { emit } from "../core/outbox";
import { after, afterConstruct, listen, wrap } from "../core/wrap";
import { hotListener, isDevServerSocket } from "../source/hot";
import { binarySummary } from "./bodies";
import { announceConnection } from "./connections";

const URL_CHARACTERS = 200;

const watched = new WeakSet<WebSocket>();
const closedByApp = new WeakSet<WebSocket>();

function recordFrame(socket: WebSocket, direction: Direction, data: unknown): void {
  const payload = isObject(data)
    ? binarySummary("", (data as Blob).size ?? (data as ArrayBuffer).byteLength)
    : cap(String(data));
  emit({ type: "websocket", kind: "frame", url: cap(socket.url, URL_CHARACTERS), direction, payload });
}

function watch(socket: WebSocket, protocols: unknown): void {
  const hot = hotListener(socket.url, protocols);
  if (hot) listen<MessageEvent>(socket, "message", ({ data }) => hot(data));
  if (isDevServerSocket(socket.url, protocols) || isToolingUrl(socket.url)) return;
  watched.add(socket);
  const url = cap(socket.url, URL_CHARACTERS);
  let wasOpen = false;
  listen(socket, "open", () => {
    wasOpen = true;
    emit({ type: "websocket", kind: "opened", url });
  });
  listen<MessageEvent>(socket, "message", ({ data }) => recordFrame(socket, "received", data));
  listen<CloseEvent>(socket, "close", ({ code, reason }) => {
    emit({ type: "websocket", kind: "closed", url, code, reason, wasOpen, byApp: closedByApp.has(socket) });
  });
  announceConnection({ kind: "websocket", url, target: socket });
}

export function captureWebSockets(realm: Realm): void {
  const { prototype } = realm.WebSocket;
  afterConstruct(realm, "WebSocket", (socket, [, protocols]) => watch(socket, protocols));
  wrap(prototype, "close", (proceed, socket) => {
    // Clients also close a socket from its error handler, when it has failed already.
    quietly(() => socket.readyState < socket.CLOSING && closedByApp.add(socket));
    return proceed();
  });
  after(prototype, "send", (socket, [data]) => {
    if (watched.has(socket) && socket.readyState === socket.OPEN) recordFrame(socket, "sent", data);
  });
}
