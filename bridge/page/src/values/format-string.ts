// The console's format strings: https://console.spec.whatwg.org/#formatter

import { cap } from "../core/cap";
import { stringify } from "../core/native";
import { serialize } from "./serialize";

export function asText(value: unknown): string {
  const [data] = serialize([value]);
  return typeof data === "string" ? data : stringify(data);
}

/** Fills in `%s` and the other specifiers, and drops the CSS of `%c`. */
export function format(args: unknown[]): unknown[] {
  const [template, ...rest] = args;
  if (typeof template !== "string" || rest.length === 0 || !template.includes("%")) return args;
  const text = cap(template).replace(/%[sdifoOc%]/g, (specifier) => {
    if (specifier === "%%") return "%";
    if (rest.length === 0 || args.length - rest.length > 100) return specifier;
    const value = rest.shift();
    if (specifier === "%c") return "";
    if (specifier === "%f") return `${Number.parseFloat(asText(value))}`;
    return specifier === "%d" || specifier === "%i" ? `${Number.parseInt(asText(value), 10)}` : asText(value);
  });
  return [text, ...rest];
}
