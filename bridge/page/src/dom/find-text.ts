// `text=Save`: one walk concatenates the page's text, and each match goes to the innermost element that holds it.

import { redacted } from "../core/redacted-text";
import { collapse } from "./text";
import { walk } from "./tree";

const UNSEEN = /^(head|script|style|noscript|template|textarea)$/;

interface Span {
  element: Element;
  start: number;
  end: number;
}

/** Elements whose whole text is `wanted`; failing those, unless `exact`, the ones that contain it in any case. */
export function findByText(scope: Element, wanted: string, exact: boolean): Element[][] {
  const { text, spans } = concatenateText(scope);
  const needle = collapse(wanted);
  const pattern = new RegExp(needle.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const matches = Array.from(text.matchAll(pattern), ({ index }) => index);
  // Spans are in closing order, so the first to hold a match is the innermost.
  const holders: Span[] = [];
  const open: number[] = [];
  let seen = 0;
  for (const span of spans) {
    while ((matches[seen] ?? Infinity) + needle.length <= span.end) open.push(matches[seen++] as number);
    if ((open.at(-1) ?? -1) < span.start) continue;
    holders.push(span);
    while ((open.at(-1) ?? -1) >= span.start) open.pop();
  }
  const shown = redacted(
    holders.map(({ start, end }) => text.slice(start, end).trim()),
    needle,
  );
  const whole = holders.filter((_, index) => shown[index] === needle);
  const partial = holders.filter((_, index) => shown[index]?.search(pattern) !== -1);
  return (exact ? [whole] : [whole, partial]).map((tier) => tier.map(({ element }) => element));
}

function concatenateText(scope: Element): { text: string; spans: Span[] } {
  const spans: Span[] = [];
  const starts: number[] = [];
  let text = "";
  let endsInSpace = true;
  const add = (data: string): void => {
    const spaced = data.replace(/\s+/g, " ");
    const piece = endsInSpace ? spaced.trimStart() : spaced;
    text += piece;
    if (piece) endsInSpace = piece.endsWith(" ");
  };
  walk(scope, {
    enter(element) {
      const tag = element.localName;
      if (UNSEEN.test(tag)) return false;
      starts.push(text.length);
      if (tag === "br") add(" ");
      const { type, value } = tag === "input" ? (element as HTMLInputElement) : { type: "", value: "" };
      if (/^(button|submit|reset)$/.test(type)) add(value);
      return true;
    },
    text: (node) => add(node.data),
    leave(element) {
      const start = starts.pop() as number;
      // A slot has no box: its text belongs to the element around it.
      if (element.localName !== "slot") spans.push({ element, start, end: text.length });
    },
  });
  return { text, spans };
}
