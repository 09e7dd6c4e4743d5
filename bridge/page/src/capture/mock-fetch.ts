// A fetch as a mock has it end.

import type { Mock } from "@wire/mocks";
import { type Realm, setTimer } from "../core/native";

export function mockedFetch(
  realm: Realm,
  { delay, outcome }: Mock,
  url: string,
  signal: AbortSignal | undefined,
  proceed: () => unknown,
): Promise<Response> {
  return new realm.Promise((resolve, reject) => {
    const answer = (): void => {
      if (signal?.aborted) reject(signal.reason);
      else if (outcome === "pass") resolve(proceed() as Promise<Response>);
      else if (outcome === "fail") reject(new realm.TypeError("Failed to fetch"));
      else {
        const { body, status, headers } = outcome.stub;
        resolve(Object.defineProperty(new realm.Response(body || null, { status, headers }), "url", { value: url }));
      }
    };
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    if (delay && !signal?.aborted) setTimer(answer, delay);
    else answer();
  });
}
