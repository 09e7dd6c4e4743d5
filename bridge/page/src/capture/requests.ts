// A request of the app's, from its start to its last event, whether by fetch or XHR.

import type { HttpEvent } from "@wire/events";
import { cap } from "../core/cap";
import { now, quietly, type Realm } from "../core/native";
import { documentId, emit, emitProgress } from "../core/outbox";
import { throttledStack } from "../core/stack";

const MAX_HEADERS = 100;

export interface StartedRequest {
  method: string;
  url: string;
  /** Resolves once the request has ended and its last event was emitted. */
  settled: Promise<void>;
}

export interface Exchange {
  /** Adds what has become known. */
  update(news: Partial<HttpEvent>): void;
  /** Only the first call counts. */
  end(news: Partial<HttpEvent>): void;
}

const listeners: ((request: StartedRequest) => void)[] = [];
export const requestStack = throttledStack();
let count = 0;

/** Hears of each fetch and XHR, synchronously, as it starts. */
export function onRequest(listener: (request: StartedRequest) => void): void {
  listeners.push(listener);
}

export function absoluteUrl(realm: Realm, url: string): string {
  return cap(quietly(() => new URL(url, realm.document.baseURI).href) ?? url);
}

export function headerRecord(headers: Iterable<[string, string]>): Record<string, string> {
  const record: Record<string, string> = Object.create(null);
  let left = MAX_HEADERS;
  for (const [written, value] of headers) {
    const name = written.toLowerCase();
    record[name] = cap(name in record ? `${record[name]}, ${value}` : value);
    if (--left === 0) break;
  }
  return record;
}

export function startExchange(request: Omit<HttpEvent, "id" | "responseHeaders">, earlierStack = ""): Exchange {
  const ts = now();
  const start = performance.now();
  const id = `${documentId}-${++count}`;
  const caller = `${requestStack() ?? ""}\n${earlierStack}`.trimEnd() || undefined;
  const event = { type: "http" as const, id, responseHeaders: {}, caller, ...request };
  let settle: (() => void) | undefined;
  const settled = new Promise<void>((resolve) => {
    settle = resolve;
  });
  emitProgress(event, ts);
  for (const listener of listeners) quietly(() => listener({ method: event.method, url: event.url, settled }));
  return {
    update: (news) => (settle ? emitProgress : emit)(Object.assign(event, news), ts),
    end(news) {
      if (!settle) return;
      emit(Object.assign(event, news, { duration: Math.round((performance.now() - start) * 10) / 10 }), ts);
      settle();
      settle = undefined;
    },
  };
}
