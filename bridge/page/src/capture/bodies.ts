// Bodies as bounded text, or a summary when they are not text.

import { BODY_CHARACTERS, cap } from "../core/cap";
import { classesOf, isObject } from "../core/inspect";
import { stringify } from "../core/native";
import { serialize } from "../values/serialize";

const MAX_FIELDS = 200;

/** Text of no stated type is taken for text until it shows otherwise. */
export function isTextual(contentType: string | null | undefined): boolean {
  return !contentType || /^text\/|json|xml|javascript|graphql|urlencoded|form-data|yaml/i.test(contentType);
}

export function binarySummary(contentType?: string | null, bytes?: number | string | null): string {
  return `[binary${contentType ? ` ${contentType}` : ""}${bytes ? `, ${bytes} bytes` : ""}]`;
}

export function textUnlessBinary(text: string, contentType?: string | null, bytes?: number | string | null): string {
  return text.includes("\0") ? binarySummary(contentType, bytes) : text;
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
