// The app's fetch calls. They reach the browser with the very arguments that the app gave.

import { isToolingUrl } from "../core/address";
import { cap } from "../core/cap";
import { isA, isObject, peek } from "../core/inspect";
import { quietly, type Realm } from "../core/native";
import { ABORTED } from "../core/outbox";
import { removeOwnFrames } from "../core/stack";
import { wrap } from "../core/wrap";
import { errorText } from "../values/serialize";
import { binarySummary, bodySize, bodyText, isTextual } from "./bodies";
import { mockedFetch } from "./mock-fetch";
import { takeMock } from "./mocks";
import { absoluteUrl, type Exchange, headerRecord, startExchange } from "./requests";
import { followStreams, type ReadBody, readCopy, statedSize } from "./streams";

/** An iterator of the app's own making is left alone: it could be read only once. */
function headerPairs(headers: unknown): Iterable<[string, string]> {
  if (isA(headers, "Headers")) return headers as Headers;
  if (!isObject(headers)) return [];
  const pairs = Array.isArray(headers) ? headers : Object.keys(headers).map((name) => [name, peek(headers, name)]);
  return pairs.map(([name, value]) => [name, isObject(value) && !Array.isArray(value) ? "[object]" : String(value)]);
}

function start(realm: Realm, input: unknown, init: unknown) {
  const request = isA(input, "Request") ? (input as Request) : undefined;
  const option = (name: string): unknown => (isObject(init) ? peek(init, name) : undefined) ?? peek(request, name);
  const url = absoluteUrl(realm, request?.url ?? String(input));
  if (isToolingUrl(url)) return undefined;
  const method = String(option("method") ?? "GET").toUpperCase();
  const requestHeaders = headerRecord(headerPairs(option("headers")));
  const contentType = requestHeaders["content-type"];
  const body = isObject(init) ? peek(init, "body") : undefined;
  const mock = takeMock(method, url);
  const exchange = startExchange(
    {
      method,
      url,
      requestHeaders,
      requestBody: bodyText(body, contentType),
      requestSize: bodySize(body),
      withCredentials: option("credentials") === "include" || undefined,
      mocked: mock && true,
    },
    { outlivesPage: option("keepalive") === true },
  );

  const note = ({ text, size }: ReadBody): void =>
    exchange.update({ requestBody: text, requestSize: size ?? bodySize(body) });
  const hasOwnBody = request && (body ?? null) === null && method !== "GET" && method !== "HEAD";
  const isTextBlob = isA(body, "Blob") && /json|^text/.test(contentType ?? (body as Blob).type);
  const unread = hasOwnBody ? request : isTextBlob && new Response(body as Blob);
  if (unread && !isTextual(contentType)) note({ text: binarySummary(contentType) });
  else if (unread) readCopy(unread, () => {}).then(note, () => {});
  return { exchange, mock, url, signal: option("signal") as AbortSignal | undefined };
}

function receive(exchange: Exchange, response: Response, signal: AbortSignal | undefined): void {
  const responseHeaders = headerRecord(response.headers);
  const contentType = responseHeaders["content-type"];
  exchange.update({
    status: response.status,
    responseHeaders,
    finalUrl: response.redirected ? cap(response.url) : undefined,
  });
  if (!isTextual(contentType)) {
    const responseBody = binarySummary(contentType, responseHeaders["content-length"]);
    exchange.end({ responseBody, responseSize: statedSize(response) });
    return;
  }
  readCopy(response, (responseBody) => exchange.update({ responseBody }), exchange.expectsEnvelope()).then(
    ({ text, size, envelope, error }) => {
      const brokeOff = error && !isCalledOff(signal) ? `the response broke off: ${errorText(error)}` : undefined;
      exchange.end({ responseBody: text, responseSize: size, envelope, error: brokeOff });
    },
    () => exchange.end({}),
  );
}

/** An abort that is the app's way to time out is a failure. */
function isCalledOff(signal: AbortSignal | undefined): boolean {
  if (!signal?.aborted) return false;
  const { reason } = signal;
  return !/time[d ]*out/i.test(typeof reason === "string" ? reason : errorText(reason));
}

function fail(exchange: Exchange, error: unknown, signal: AbortSignal | undefined): void {
  const text = typeof error === "string" ? cap(error) : errorText(error);
  exchange.end({ error: isCalledOff(signal) ? ABORTED : text });
  removeOwnFrames(error);
}

export function captureFetch(realm: Realm): void {
  followStreams(realm);
  wrap(realm, "fetch", (proceed, _, [input, init]) => {
    const started = quietly(() => start(realm, input, init));
    if (!started) return proceed();
    const { exchange, mock, url, signal } = started;
    const outcome = mock ? mockedFetch(realm, mock, url, signal, proceed) : (proceed() as Promise<Response>);
    outcome.then(
      (response) => quietly(() => receive(exchange, response, signal)),
      (error) => quietly(() => fail(exchange, error, signal)),
    );
    // The app gets a promise that has no handler yet, so a failure that it ignores is still reported, once.
    return outcome.then();
  });
}
