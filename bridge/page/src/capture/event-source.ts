// The app's EventSources. Each connection is a request, whose body is the messages so far.

import { isToolingUrl } from "../core/address";
import { BODY_CHARACTERS, cap } from "../core/cap";
import type { Realm } from "../core/native";
import { ABORTED } from "../core/outbox";
import { after, afterConstruct, listen } from "../core/wrap";
import { announceConnection } from "./connections";
import { type Exchange, NETWORK_ERROR, startExchange } from "./requests";

const DEV_SERVER = /\/(__webpack_hmr|esbuild)$/;
/** A server's way to say that the browser need not come back. */
const NO_CONTENT = 204;
/** Not every browser tells a page the status. */
const REFUSED = "the EventSource closed: the answer was an error, or no event stream";

const closers = new WeakMap<EventSource, () => void>();

function watch(source: EventSource): void {
  const url = cap(source.url);
  let body: string | undefined;
  const connect = (): Exchange => {
    const request = { method: "GET", url, requestHeaders: {}, withCredentials: source.withCredentials || undefined };
    const started = startExchange(request, {
      onTiming: ({ responseStatus: status }) => {
        if (status) started.update(status === NO_CONTENT ? { status, error: undefined } : { status });
      },
    });
    return started;
  };
  /** Absent while the browser waits to connect again. */
  let exchange: Exchange | undefined = connect();
  const end = (error: string): void => {
    exchange?.end(body === undefined ? { error } : {});
    exchange = body = undefined;
  };
  const receive = ({ type, data }: MessageEvent): void => {
    if (body === undefined || body.length > BODY_CHARACTERS) return;
    body = cap(`${body}${type === "message" ? "" : `event: ${type}\n`}data: ${data}\n\n`, BODY_CHARACTERS);
    exchange?.update({ responseBody: body });
  };

  listen(source, "open", () => {
    body = "";
    exchange ??= connect();
    exchange.update({ status: 200 });
    exchange.release();
  });
  listen(source, "message", receive);
  listen<MessageEvent>(source, "error", (event) => {
    // A server may name an event of its own "error".
    if ("data" in event) return receive(event);
    exchange ??= connect();
    end(source.readyState === source.CLOSED ? REFUSED : NETWORK_ERROR);
  });
  closers.set(source, () => end(ABORTED));
  announceConnection({ kind: "eventsource", url, target: source });
}

export function captureEventSources(realm: Realm): void {
  afterConstruct(
    realm,
    "EventSource",
    (source) => DEV_SERVER.test(source.url) || isToolingUrl(source.url) || watch(source),
  );
  after(realm.EventSource.prototype, "close", (source) => closers.get(source)?.());
}
