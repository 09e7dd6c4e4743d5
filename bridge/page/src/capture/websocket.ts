// The app's own WebSockets: their opening, frames and end.

import type { Level } from "@wire/events";
import { quietly, type Realm } from "../core/native";
import { emit } from "../core/outbox";
import { after, listen, relay } from "../core/wrap";
import { hotListener } from "../source/hot";
import { binarySummary } from "./bodies";
import { cap } from "./cap";
import { isObject } from "./inspect";

/** A dev server's hot updates are no part of the app. */
const DEV_SERVER = /vite-(hmr|ping)|\/_next\/[\w-]*hmr/;
const NORMAL_CLOSURES = [1000, 1001, 1005];

const watched = new WeakSet<WebSocket>();

function note(socket: WebSocket, what: string, detail = "", level?: Level): void {
  emit({ type: "websocket", text: `${what} ${cap(socket.url, 200)}${detail && ` ${detail}`}`, level });
}

function frameText(data: unknown): string {
  return isObject(data)
    ? binarySummary("", (data as Blob).size ?? (data as ArrayBuffer).byteLength)
    : cap(String(data));
}

function watch(socket: WebSocket, protocols: unknown): void {
  const hot = hotListener(socket.url, protocols);
  if (hot) listen<MessageEvent>(socket, "message", ({ data }) => hot(data));
  if (DEV_SERVER.test(`${socket.url} ${protocols}`)) return;
  watched.add(socket);
  listen(socket, "open", () => note(socket, "opened"));
  listen<MessageEvent>(socket, "message", ({ data }) => note(socket, "received", frameText(data)));
  listen<CloseEvent>(socket, "close", ({ code, reason }) => {
    note(socket, "closed", `${code} ${reason}`.trim(), NORMAL_CLOSURES.includes(code) ? undefined : "warn");
  });
}

export function captureWebSockets(realm: Realm): void {
  const { prototype } = realm.WebSocket;
  realm.WebSocket = prototype.constructor = new Proxy(realm.WebSocket, {
    construct(target, args, subclass) {
      const socket = relay(() => Reflect.construct(target, args, subclass));
      quietly(() => watch(socket, args[1]));
      return socket;
    },
  });
  after(prototype, "send", (socket, [data]) => {
    if (watched.has(socket) && socket.readyState === socket.OPEN) note(socket, "sent", frameText(data));
  });
}
