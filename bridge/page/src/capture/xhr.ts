// The app's XMLHttpRequests. Only prototype methods are wrapped, so the class and its instances stay as they are.

import { isToolingUrl } from "../core/address";
import { cap } from "../core/cap";
import { quietly, type Realm, stringify } from "../core/native";
import { ABORTED } from "../core/outbox";
import { after, wrap } from "../core/wrap";
import { errorText, serialize } from "../values/serialize";
import { binarySummary, bodySize, bodyText, envelopeOf, envelopeOfText, isTextual } from "./bodies";
import { mockedSend, unmock } from "./mock-xhr";
import { takeMock } from "./mocks";
import { absoluteUrl, type Exchange, headerRecord, NETWORK_ERROR, requestStack, startExchange } from "./requests";

const DONE = 4;
const ENDINGS: Record<string, string | undefined> = {
  load: undefined,
  error: NETWORK_ERROR,
  timeout: "timed out",
  abort: ABORTED,
};

interface Opened {
  method: string;
  url: string;
  isAsync: boolean;
  headers: [string, string][];
  /** A client that reads a cookie or a token between `open` and `send` has lost its caller by then. */
  opener?: string;
  exchange?: Exchange;
}

const opened = new WeakMap<XMLHttpRequest, Opened>();

function responseBody(xhr: XMLHttpRequest): string | undefined {
  const contentType = xhr.getResponseHeader("content-type");
  if (!isTextual(contentType)) return binarySummary(contentType, xhr.getResponseHeader("content-length"));
  // The browser keeps no text of a response that it parsed.
  return bodyText(xhr.responseType === "json" ? stringify(serialize([xhr.response])[0]) : xhr.response, contentType);
}

function envelope(xhr: XMLHttpRequest): string | undefined {
  const { response, responseType } = xhr;
  if (responseType === "json") return envelopeOf(response);
  return typeof response === "string" ? envelopeOfText(response) : undefined;
}

function end(xhr: XMLHttpRequest, error: string | undefined, responseSize?: number): void {
  const { exchange, url } = opened.get(xhr) ?? {};
  if (!exchange) return;
  opened.delete(xhr);
  if (error) {
    exchange.end({ error });
    return;
  }
  const lines = xhr.getAllResponseHeaders().matchAll(/^(.+?): (.*)$/gm);
  const finalUrl = cap(xhr.responseURL);
  exchange.end({
    status: xhr.status,
    finalUrl: finalUrl && finalUrl !== url?.split("#")[0] ? finalUrl : undefined,
    responseHeaders: headerRecord(Array.from(lines, ([, name = "", value = ""]) => [name, value])),
    responseBody: responseBody(xhr),
    responseSize,
    envelope: exchange.expectsEnvelope() ? quietly(() => envelope(xhr)) : undefined,
  });
}

/** An event may belong to an earlier request, if its handler has opened the next one already. */
function onEnding(this: XMLHttpRequest, event: Event): void {
  if (this.readyState === DONE)
    quietly(() => end(this, ENDINGS[event.type], (event as ProgressEvent).loaded || undefined));
}

function start(xhr: XMLHttpRequest, request: Opened, body: unknown) {
  const { method, url } = request;
  const requestHeaders = headerRecord(request.headers);
  const isBodiless = method === "GET" || method === "HEAD";
  const requestBody = isBodiless ? undefined : bodyText(body, requestHeaders["content-type"]);
  const mock = takeMock(method, url);
  request.exchange = startExchange(
    {
      method,
      url,
      requestHeaders,
      requestBody,
      requestSize: isBodiless ? undefined : bodySize(body),
      withCredentials: xhr.withCredentials || undefined,
      mocked: mock && true,
    },
    { earlierStack: request.opener },
  );
  for (const type in ENDINGS) xhr.addEventListener(type, onEnding, true);
  return mock;
}

export function captureXhr(realm: Realm): void {
  const { prototype } = realm.XMLHttpRequest;
  const endEarly = (xhr: XMLHttpRequest): void => {
    quietly(() => end(xhr, xhr.readyState !== DONE ? ABORTED : xhr.status ? undefined : ENDINGS.error));
  };
  wrap(prototype, "open", (proceed, xhr, args) => {
    endEarly(xhr);
    unmock(xhr);
    // Before the call, since it fires `readystatechange`, whose handler may send.
    quietly(() => {
      const [method, url] = args.slice(0, 2).map(String) as [string, string];
      const isAsync = args.length < 3 || Boolean(args[2]);
      opened.set(xhr, {
        method: method.toUpperCase(),
        url: absoluteUrl(realm, url),
        isAsync,
        headers: [],
        opener: requestStack(),
      });
    });
    return proceed();
  });
  after(prototype, "setRequestHeader", (xhr, [name, value]) => {
    opened.get(xhr)?.headers.push([String(name), String(value)]);
  });
  wrap(prototype, "send", (proceed, xhr, [body]) => {
    const request = opened.get(xhr);
    if (!request || request.exchange || isToolingUrl(request.url)) return proceed();
    const mock = quietly(() => start(xhr, request, body));
    try {
      return mock ? mockedSend(realm, xhr, mock, request, proceed) : proceed();
    } catch (error) {
      quietly(() => end(xhr, errorText(error)));
      throw error;
    }
  });
  wrap(prototype, "abort", (proceed, xhr) => {
    endEarly(xhr);
    unmock(xhr, "abort");
    return proceed();
  });
}
