// Bodies as bounded text, or a summary when they are not text.

import { BODY_CHARACTERS, cap } from "../core/cap";
import { classesOf, isA, isObject, peek } from "../core/inspect";
import { parse, stringify } from "../core/native";
import { serialize } from "../values/serialize";

const MAX_FIELDS = 200;
const ENVELOPE_CHARACTERS = 1 << 16;

/** Text of no stated type is taken for text until it shows otherwise. */
export function isTextual(contentType: string | null | undefined): boolean {
  return (
    !contentType || /^text\/|json|xml|javascript|graphql|urlencoded|form-data|multipart\/mixed|yaml/i.test(contentType)
  );
}

export function binarySummary(contentType?: string | null, bytes?: number | string | null): string {
  return `[binary${contentType ? ` ${contentType}` : ""}${bytes ? `, ${bytes} bytes` : ""}]`;
}

export function textUnlessBinary(text: string, contentType?: string | null, bytes?: number | string | null): string {
  return text.includes("\0") ? binarySummary(contentType, bytes) : text;
}

/** In bytes, where that is known without consuming the body. */
export function bodySize(body: unknown): number | undefined {
  if (typeof body === "string" || isA(body, "URLSearchParams")) return new TextEncoder().encode(String(body)).length;
  const size = isObject(body) && (peek(body, "size") ?? peek(body, "byteLength"));
  return typeof size === "number" ? size : undefined;
}

/** An answer to a remote call without its results, as JSON. */
export function envelopeOf(answer: unknown): string {
  const withoutResults = function (this: object, key: string, value: unknown): unknown {
    if (key === "errors" && Array.isArray(value)) return value.slice(0, 5);
    return (key === "data" || key === "result") && !("message" in this) ? null : value;
  };
  return cap(stringify(answer, withoutResults), ENVELOPE_CHARACTERS);
}

/** For a text that is too long to send whole. A streamed answer has a document on each line. */
export function envelopeOfText(text: string): string | undefined {
  if (text.length <= BODY_CHARACTERS || !text.includes('"error')) return undefined;
  try {
    return envelopeOf(parse(text));
  } catch {
    const lines = text.split("\n").filter((line) => line.includes('"error'));
    return cap(lines.join("\n"), ENVELOPE_CHARACTERS);
  }
}

/** Describes a body that the app holds, without consuming it. */
export function bodyText(body: unknown, contentType?: string | null): string | undefined {
  if (body === undefined || body === null) return undefined;
  if (!isObject(body)) return cap(String(body), BODY_CHARACTERS);
  const classes = classesOf(body);
  if (classes.includes("URLSearchParams")) return bodyText(String(body));
  if (classes.includes("Blob")) return binarySummary((body as Blob).type, (body as Blob).size);
  if (classes.includes("FormData")) {
    const form = body as FormData;
    const entries = [...new Set(form.keys())].slice(0, MAX_FIELDS).map((name) => {
      const values = form.getAll(name);
      return [name, values.length > 1 ? values : values[0]];
    });
    return `[form data] ${stringify(serialize([Object.fromEntries(entries)])[0])}`;
  }
  if (ArrayBuffer.isView(body) || classes.includes("ArrayBuffer")) {
    const {
      buffer = body as ArrayBuffer,
      byteOffset,
      byteLength,
    } = body as Partial<Uint8Array> & { byteLength: number };
    if (!contentType || !isTextual(contentType)) return binarySummary(contentType, byteLength);
    const start = new Uint8Array(buffer, byteOffset, Math.min(byteLength, 4 * BODY_CHARACTERS));
    return bodyText(textUnlessBinary(new TextDecoder().decode(start), contentType, byteLength));
  }
  // An object that the app forgot to stringify is sent as just this.
  return `[object ${classes[0] ?? "Object"}]`;
}
