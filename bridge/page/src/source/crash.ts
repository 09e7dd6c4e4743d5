// The component that an error came out of, with its props.

import { stringify } from "../core/native";
import { nameOfType } from "./fiber";
import { preview } from "./preview";
import { births, renderingFiber } from "./react";

/** Vue names the component in a warning, and then throws. */
let warnedOf: string | undefined;

/** To be called as an error is logged or goes uncaught, while React still has the failed component current. */
export function crashedComponent(): string | undefined {
  const fiber = renderingFiber();
  if (fiber?.type && typeof fiber.type !== "string") {
    return `${nameOfType(fiber.type)} ${stringify(preview(fiber.pendingProps))}`;
  }
  const component = warnedOf;
  warnedOf = undefined;
  return component;
}

/** The stack of the JSX that React is working on. Its warnings come from its own code, and are about that element. */
export function renderingStack(): string | undefined {
  return births.get(renderingFiber()?.pendingProps as object)?.error.stack;
}

/** Reads Vue's trace: " at <Name", then "key=text" or "key=" and a value for each prop, then ">". */
export function noteWarning(args: unknown[]): void {
  if (typeof args[0] !== "string" || !/^\[Vue warn\]: Unhandled error/.test(args[0])) return;
  const [, name, closed] = /^ at <([^>]+)(>?)/.exec(String(args[2])) ?? [];
  const props: Record<string, unknown> = {};
  for (let index = 3; !closed && typeof args[index] === "string"; index++) {
    const [, key, text] = /^([^=]+)=(.*)/s.exec(args[index] as string) ?? [];
    if (!key) break;
    props[key] = text ? text.replace(/^"|"$/g, "") : args[++index];
  }
  // The same error is warned of again in each component that it passes on its way out.
  warnedOf ??= name && `${name} ${stringify(preview(props))}`;
}
