// TanStack Query, under any framework.

import { peek } from "../core/inspect";
import type { FrameworkAdapter } from "./adapter";

export const tanstackQuery: FrameworkAdapter = { dataOf };

function dataOf(value: object): unknown {
  const has = (key: string): boolean => Object.hasOwn(value, key);
  if (has("isSuccess") && has("failureCount")) return outcomeOf(value);
  if (has("listeners") && typeof peek(value, "getCurrentResult") === "function") {
    // An observer keeps its result in a private field.
    const result = (value as { getCurrentResult(): object }).getCurrentResult();
    const queryKey = peek(peek(value, "options"), "queryKey");
    return Array.isArray(result) ? result : { ...(queryKey ? { queryKey } : {}), ...outcomeOf(result) };
  }
  return value;
}

/** Of a query's or a mutation's two dozen fields, those from which the others follow. */
function outcomeOf(result: object): object {
  const outcome: Record<string, unknown> = {};
  for (const key of ["status", "fetchStatus", "data", "error"]) {
    const field = peek(result, key);
    if (field !== undefined && field !== null && (key !== "fetchStatus" || field !== "idle")) outcome[key] = field;
  }
  return outcome;
}
