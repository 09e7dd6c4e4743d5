// An app whose start has thrown may never hydrate, and then its error is what the agent needs.

import { listen } from "../core/wrap";

let hasFailed = false;

export function watchForStartFailure(): void {
  const note = ({ target }: Event): void => {
    hasFailed ||= target === window || (target as Element).localName === "script";
  };
  for (const type of ["error", "unhandledrejection"]) listen(window, type, note);
}

export function startMayHaveFailed(): boolean {
  return hasFailed;
}
