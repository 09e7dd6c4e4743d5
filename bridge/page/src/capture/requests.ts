// A request of the app's, from its start to its last event, whichever API made it.

import type { HttpEvent } from "@wire/events";
import { cap } from "../core/cap";
import { now, quietly, type Realm, setTimer } from "../core/native";
import { ABORTED, documentId, emit, emitProgress, flush } from "../core/outbox";
import { throttledStack } from "../core/stack";
import { listen } from "../core/wrap";
import { requestTrigger } from "./trigger";

export const NETWORK_ERROR = "network error";
const MAX_HEADERS = 100;
const MAX_AWAITING = 50;
const DROP_TIME_MS = 300;
/** What may be GraphQL, tRPC or JSON-RPC. The hub decides. */
const REMOTE_CALL = /graphql|gql|rpc|query|variables/i;

export interface StartedRequest {
  method: string;
  url: string;
  /** Resolves once the request has ended and its last event was emitted, or an event stream has opened. */
  settled: Promise<void>;
}

export interface Exchange {
  /** The answer may report errors after more results than the journal keeps. */
  expectsEnvelope(): boolean;
  /** Adds what has become known. */
  update(news: Partial<HttpEvent>): void;
  /** For a stream that stays open: nobody need wait for its end. */
  release(): void;
  /** Only the first call counts. */
  end(news: Partial<HttpEvent>): void;
}

interface ExchangeOptions {
  /** Of the code that prepared the request. */
  earlierStack?: string;
  outlivesPage?: boolean;
  onTiming?(timing: PerformanceResourceTiming): void;
}

interface Awaiting {
  url: string;
  time: number;
  takeTiming(timing: PerformanceResourceTiming): void;
}

const awaitingTiming: Awaiting[] = [];
const underWay = new Set<() => void>();
const listeners: ((request: StartedRequest) => void)[] = [];
export const requestStack = throttledStack();
let count = 0;
let hasLeft = false;
let askedToLeaveAt = 0;

/** Hears of each fetch, XHR, beacon and EventSource connection, synchronously, as it starts. */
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
    if (left-- === 0) return Object.assign(record, { "…": "more headers" });
    const name = written.toLowerCase();
    record[name] = cap(name in record ? `${record[name]}, ${value}` : value);
  }
  return record;
}

export function startExchange(
  request: Omit<HttpEvent, "id" | "responseHeaders">,
  options: ExchangeOptions = {},
): Exchange {
  const ts = now();
  const start = performance.now();
  const id = `${documentId}-${++count}`;
  const caller = `${requestStack() ?? ""}\n${options.earlierStack ?? ""}`.trimEnd() || undefined;
  const event = { type: "http" as const, id, responseHeaders: {}, caller, trigger: requestTrigger(), ...request };
  let hasEnded = false;
  let release = (): void => {};
  const settled = new Promise<void>((resolve) => {
    release = resolve;
  });
  const exchange: Exchange = {
    expectsEnvelope: () => REMOTE_CALL.test(`${event.url} ${event.requestBody?.slice(0, 1000)}`),
    update: (news) => (hasEnded ? emit : emitProgress)(Object.assign(event, news), ts),
    release,
    end(news) {
      if (hasEnded) return;
      hasEnded = true;
      // Chromium fails a page's requests just before the page goes.
      if (news.error && askedToLeaveAt) setTimer(() => underWay.delete(abandon), DROP_TIME_MS);
      else underWay.delete(abandon);
      const duration = Math.round((performance.now() - start) * 10) / 10;
      const responseSize = news.responseSize ?? event.responseSize;
      const error = news.error && isDroppingRequests() ? ABORTED : news.error;
      exchange.update({ ...news, error, duration, responseSize });
      release();
    },
  };
  // Not an end: a page may come back from the back-forward cache, and its request with it.
  const abandon = (): void => emit(Object.assign(event, { error: ABORTED }), ts);
  if (!options.outlivesPage) underWay.add(abandon);
  const takeTiming = (timing: PerformanceResourceTiming): void => {
    options.onTiming?.(timing);
    if (event.responseSize === undefined && timing.decodedBodySize)
      exchange.update({ responseSize: timing.decodedBodySize });
  };
  if (awaitingTiming.push({ url: event.url, time: performance.timeOrigin + start, takeTiming }) > MAX_AWAITING)
    awaitingTiming.shift();
  emitProgress(event, ts);
  for (const listener of listeners) quietly(() => listener({ method: event.method, url: event.url, settled }));
  return exchange;
}

/** Hands a timing to the request for its URL that started nearest in time. Returns whether there is one. */
export function giveTiming(timing: PerformanceResourceTiming, timeOrigin: number): boolean {
  const distance = ({ time }: Awaiting): number => Math.abs(time - timeOrigin - timing.startTime);
  const [nearest] = awaitingTiming.filter(({ url }) => url === timing.name).sort((a, b) => distance(a) - distance(b));
  if (!nearest) return false;
  awaitingTiming.splice(awaitingTiming.indexOf(nearest), 1);
  nearest.takeTiming(timing);
  return true;
}

/** Firefox and WebKit drop a page's requests as the navigation starts, which may be long before the page goes. */
function isDroppingRequests(): boolean {
  return hasLeft || (!navigator.vendor.startsWith("Google") && now() - askedToLeaveAt < DROP_TIME_MS);
}

/** A leaving page's requests end in a network error, or with no word at all. Neither is a failure of the app's. */
export function abortRequestsOnLeaving(): void {
  listen(window, "beforeunload", () => {
    askedToLeaveAt = now();
  });
  listen(window, "pageshow", () => {
    hasLeft = false;
  });
  listen(window, "pagehide", (event) => {
    hasLeft = event.isTrusted;
    if (!hasLeft || underWay.size === 0) return;
    for (const abandon of underWay) abandon();
    flush();
  });
}
