// Vue 3.

import { stringify } from "../../core/native";
import { preview } from "../../values/preview";
import type { FrameworkAdapter } from "../adapter";

/** Vue names the component in a warning, and then throws. */
let warnedOf: string | undefined;

export const vue: FrameworkAdapter = {
  detect: (elements) => elements.some((element) => "__vnode" in element),
  load: () => import("./inspector"),
  noteWarning,
  crashedComponent() {
    const component = warnedOf;
    warnedOf = undefined;
    return component;
  },
};

/** Reads Vue's trace: " at <Name", then "key=text" or "key=" and a value for each prop, then ">". */
function noteWarning(args: unknown[]): void {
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
