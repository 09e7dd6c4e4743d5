// Size caps. Those of the journal are a little lower, so that it sees whole a secret that lies across its own.

import { parse, stringify } from "./native";

export const BODY_CHARACTERS = 12_288;
export const LINE_CHARACTERS = 4096;

/** Ends text that was cut. A short last word goes too: it may be too little of a secret for the hub to recognise. */
export function cutShort(start: string, total: number | string): string {
  const lastWord = /[^\w.-]([\w.-]*)$/.exec(start.slice(-40))?.[1] ?? "";
  const kept = start.slice(0, start.length - lastWord.length).replace(/[\ud800-\udbff]$/, "");
  // A copy, because engines keep the whole of a string alive for as long as any slice of it.
  return parse(stringify(`${kept}…[truncated from ${total}]`));
}

export function cap(text: string, limit: number = LINE_CHARACTERS): string {
  return text.length <= limit ? text : cutShort(text.slice(0, limit), text.length);
}
