// Text taken from the page, at a cost that follows the limit and not the page.

import { isSecretField } from "./secrets";

/** Cuts to at most `limit` UTF-16 units, the ellipsis included, and never through an emoji. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The start of `textContent`, with white space collapsed, less what a secret textarea holds. */
export function textOf(element: Element, limit: number): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (text.length <= limit + 2 && walker.nextNode()) {
    const { data, parentElement } = walker.currentNode as Text;
    if (!parentElement || !isSecretField(parentElement)) text = (text + data).replace(/\s+/g, " ");
  }
  return clip(text.trim(), limit);
}
