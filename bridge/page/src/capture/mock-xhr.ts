// An XMLHttpRequest as a mock has it end. Properties on the instance stand in for the browser's until it is reopened.

import type { Mock, Stub } from "@wire/mocks";
import { clearTimer, parse, quietly, type Realm, setTimer } from "../core/native";

type Undo = (ending?: "abort") => void;

const undoers = new WeakMap<XMLHttpRequest, Undo>();

/** Calls off what a mock has yet to do, and takes its properties away. */
export function unmock(xhr: XMLHttpRequest, ending?: "abort"): void {
  undoers.get(xhr)?.(ending);
}

function responseOf(realm: Realm, type: XMLHttpRequestResponseType, { body, headers }: Stub): unknown {
  if (type === "json") return quietly(() => parse(body)) ?? null;
  if (type === "blob") return new realm.Blob([body], { type: headers["content-type"] });
  if (type === "arraybuffer") return new realm.TextEncoder().encode(body).buffer;
  return type === "document" ? null : body;
}

export function mockedSend(
  realm: Realm,
  xhr: XMLHttpRequest,
  { delay, outcome }: Mock,
  { url, isAsync }: { url: string; isAsync: boolean },
  proceed: () => unknown,
): void {
  const overridden: string[] = [];
  const set = (properties: object): void => {
    for (const [name, value] of Object.entries(properties)) {
      overridden.push(name);
      Object.defineProperty(xhr, name, { value, configurable: true });
    }
  };
  const fire = (...types: string[]): void => {
    for (const type of types) xhr.dispatchEvent(new realm.ProgressEvent(type));
  };
  let isOver = false;
  const finish = (ending: string): void => {
    isOver = true;
    set({ readyState: 4 });
    fire("readystatechange", ending, "loadend");
  };
  const answer = (): void => {
    if (outcome === "pass") {
      undoers.delete(xhr);
      proceed();
    } else if (outcome === "fail") {
      if (!isAsync) throw new realm.DOMException("Failed to load", "NetworkError");
      finish("error");
    } else {
      const { body, status, headers } = outcome.stub;
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      set({
        status,
        responseURL: url,
        responseText: body,
        response: responseOf(realm, xhr.responseType, outcome.stub),
        getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
        getAllResponseHeaders: () => lines.join(""),
      });
      finish("load");
    }
  };
  const timesOut = xhr.timeout > 0 && xhr.timeout <= delay;
  const timer = isAsync ? setTimer(timesOut ? () => finish("timeout") : answer, timesOut ? xhr.timeout : delay) : 0;
  undoers.set(xhr, (ending) => {
    undoers.delete(xhr);
    clearTimer(timer);
    if (ending && !isOver) finish(ending);
    for (const name of overridden) Reflect.deleteProperty(xhr, name);
  });
  if (!isAsync) answer();
  else if (outcome !== "pass") fire("loadstart");
}
