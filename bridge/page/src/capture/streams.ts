// Reads the start of a fetch body from a copy. A copy holds the connection open, so it is given up as soon as the app
// cancels its own stream, or hands that to something whose cancelling cannot be seen.

import { BODY_CHARACTERS, cutShort } from "../core/cap";
import { clearTimer, type Realm, setTimer } from "../core/native";
import { after, wrap } from "../core/wrap";
import { envelopeOfText, textUnlessBinary } from "./bodies";

const LONGEST_READ_MS = 10_000;
/** How many characters of an answer to a remote call are searched for errors. */
const LONGEST_ANSWER = 8 << 20;

interface Copy {
  cancel(): void;
  /** A body of stated length cannot hold its connection for ever. */
  isFinite: boolean;
}

/** By the app's responses, and tstream streams and readers. */
const copies = new WeakMap<object, Copy>();

export interface ReadBody {
  text?: string;
  size?: number;
  envelope?: string;
  /** Why the body broke off. */
  error?: unknown;
}

/** The length that the headers give, unless it is that of a compressed body. */
export function statedSize({ headers }: Request | Response): number | undefined {
  const length = headers.get("content-length");
  return length && !headers.has("content-encoding") && /^\d+$/.test(length) ? Number(length) : undefined;
}

/** Resolves to what could be read, and never rejects. `progress` hears of the text so far. */
export async function readCopy(
  message: Request | Response,
  progress: (text: string) => void,
  expectsEnvelope = false,
): Promise<ReadBody> {
  const reader = message.clone().body?.getReader();
  if (!reader) return {};
  const length = message.headers.get("content-length");
  const limit = expectsEnvelope ? LONGEST_ANSWER : BODY_CHARACTERS;
  let text = "";
  let bytes = 0;
  let isWhole = true;
  let error: unknown;
  const cancel = (): void => {
    isWhole = false;
    reader.cancel().catch(() => {});
  };
  const copy = { cancel, isFinite: length !== null || (message as Response).status >= 400 };
  copies.set(message, copy).set(message.body ?? message, copy);
  const timer = setTimer(cancel, LONGEST_READ_MS);
  const decoder = new TextDecoder();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      bytes += chunk.value.length;
      text += decoder.decode(chunk.value.subarray(0, 4 * limit), { stream: true });
      if (text.length > limit) cancel();
      else if (text.length <= BODY_CHARACTERS) progress(text);
    }
  } catch (cause) {
    isWhole = false;
    error = cause;
  }
  clearTimer(timer);
  const size = isWhole ? bytes : statedSize(message);
  const kept =
    isWhole && text.length <= BODY_CHARACTERS ? text : cutShort(text.slice(0, BODY_CHARACTERS), size ?? "a stream");
  const envelope = expectsEnvelope ? envelopeOfText(text) : undefined;
  return { text: textUnlessBinary(kept, message.headers.get("content-type"), length), size, envelope, error };
}

/** WebKit turns the abort of a copied body into a TypeError, where apps look for an AbortError. */
function restoreAborts({ Response, DOMException }: Realm): void {
  const restore = (error: unknown): never => {
    const [, message] = /^TypeError: AbortError: (.*)/.exec(String(error)) ?? [];
    throw message ? new DOMException(message, "AbortError") : error;
  };
  for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"] as const) {
    wrap(Response.prototype, name, (proceed, response) =>
      copies.has(response) ? (proceed() as Promise<unknown>).catch(restore) : proceed(),
    );
  }
}

export function followStreams(realm: Realm): void {
  const { ReadableStream, ReadableStreamDefaultReader, ReadableStreamBYOBReader, Response } = realm;
  if (navigator.vendor.startsWith("Apple")) restoreAborts(realm);
  const shareCopy = (from: object, ...derived: unknown[]): void => {
    const copy = copies.get(from);
    if (copy) for (const stream of derived) copies.set(stream as object, copy);
  };
  after(ReadableStream.prototype, "getReader", (stream, _, reader) => shareCopy(stream, reader));
  after(ReadableStream.prototype, "tee", (stream, _, branches) => shareCopy(stream, ...(branches as object[])));
  after(Response.prototype, "clone", (response, _, clone) =>
    shareCopy(response, response.body, clone, (clone as Response).body),
  );
  for (const owner of [ReadableStream, ReadableStreamDefaultReader, ReadableStreamBYOBReader]) {
    after<{ cancel: unknown }>(owner?.prototype, "cancel", (source) => copies.get(source)?.cancel());
  }
  for (const name of ["pipeThrough", "pipeTo", "values", Symbol.asyncIterator]) {
    after(ReadableStream.prototype, name as "pipeTo", (stream) => {
      const copy = copies.get(stream);
      if (!copy?.isFinite) copy?.cancel();
    });
  }
}
