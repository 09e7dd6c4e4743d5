// Vue 3.

import { isA, peek } from "../../core/inspect";
import { stringify } from "../../core/native";
import { preview } from "../../values/preview";
import type { FrameworkAdapter } from "../adapter";

const COMPONENTS_SHOWN = 3;
const TRACE_ENTRY = /^ at <([^\s>]+)(>?)$/;

/** Vue names the component in a warning, and then throws. */
let warnedOf: string | undefined;

export const vue: FrameworkAdapter = {
  detect: (elements) => elements.some((element) => "__vnode" in element),
  load: () => import("./inspector"),
  dataOf,
  readWarning,
  crashedComponent() {
    const component = warnedOf;
    warnedOf = undefined;
    return component;
  },
};

function dataOf(value: object): unknown {
  if (Object.hasOwn(value, "__v_isRef")) {
    const object = peek(value, "_object");
    if (object) return peek(object, peek(value, "_key") as string);
    if (Object.hasOwn(value, "_value")) return peek(value, "_rawValue") ?? peek(value, "_value");
  }
  if (Object.hasOwn(value, "__v_isVNode")) return "<…>";
  // A reactive proxy of a collection is no collection to the browser.
  return ((isA(value, "Map") || isA(value, "Set")) && (value as { __v_raw?: object }).__v_raw) || value;
}

/** After its message Vue prints each component up to the root, with all of its props. */
function readWarning(args: unknown[]): unknown[] | undefined {
  const [message] = args;
  if (typeof message !== "string" || !message.startsWith("[Vue warn]")) return undefined;
  const entries = args.map((arg) => (typeof arg === "string" ? TRACE_ENTRY.exec(arg) : null));
  const start = entries.findIndex(Boolean);
  const names = entries.flatMap((entry) => entry?.[1] ?? []).filter((name) => name !== "Anonymous");
  if (start > 0 && message.includes("Unhandled error")) {
    const [, name, closed] = entries[start] ?? [];
    // The same error is warned of again in each component that it passes on its way out.
    warnedOf ??= `${name} ${stringify(preview(closed ? {} : propsIn(args.slice(start + 1))))}`;
  }
  const details = args.slice(1, start > 0 ? start - 1 : undefined).map(preview);
  return [message, ...details, ...(names.length > 0 ? [`in ${names.slice(0, COMPONENTS_SHOWN).join(" < ")}`] : [])];
}

/** Each prop is "key=text", or "key=" and then its value. */
function propsIn(args: unknown[]): object {
  const props: Record<string, unknown> = {};
  for (let index = 0; typeof args[index] === "string"; index++) {
    const [, key, text] = /^([^=]+)=(.*)/s.exec(args[index] as string) ?? [];
    if (!key) break;
    props[key] = text ? text.replace(/^"|"$/g, "") : args[++index];
  }
  return props;
}
