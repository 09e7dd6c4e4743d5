// What to call an element in a report, whether or not it is still on the page.

import { nameOf, roleOf } from "../dom/a11y";
import { describe } from "../dom/describe";
import { clip, collapse } from "../dom/text";
import { styleOf, walk } from "../dom/tree";

/** Far more than a report shows, so that the hub sees a secret whole before it shortens the text. */
export const TEXT_SENT = 1000;
const HOLDS_NO_PROSE = "script,style,template,noscript,textarea,select";
const WITHIN_A_WORD = /^(b|i|u|em|strong|mark|sub|sup)$/;

export const LANDMARK = "dialog,[role$=dialog],[role=alert],[role=menu],[role=listbox],[role=tooltip]";

export function isShown(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) || styleOf(element).display === "contents";
}

export function subjectOf(element: Element): string {
  const role = roleOf(element);
  return /^(generic|presentation|none|document)$/.test(role) ? describe(element) : role;
}

/** The element's label if it has one, else its text. Never a field's value. */
export function captionOf(element: Element): string {
  const isOnPage = element.isConnected && isShown(element);
  const titleId = element.getAttribute("aria-labelledby");
  const title = titleId && element.querySelector(`#${CSS.escape(titleId)}`);
  if (title) return textIn(title);
  // A name that is computed from other elements can take in the value of a field among them.
  if (isOnPage && !titleId && element.matches("input,select,textarea,img")) return clip(nameOf(element), TEXT_SENT);
  return clip(element.getAttribute("aria-label") ?? "", TEXT_SENT) || textIn(element);
}

export function textIn(start: Element, limit: number = TEXT_SENT): string {
  const skipsHidden = start.isConnected && isShown(start);
  let text = "";
  const separate = (element: Element): void => {
    if (!WITHIN_A_WORD.test(element.localName)) text += " ";
  };
  walk(start, {
    enter(element) {
      if (text.length > limit || element.matches(HOLDS_NO_PROSE) || (skipsHidden && !isShown(element))) return false;
      separate(element);
      return true;
    },
    text(node) {
      if (text.length <= limit) text += node.data.replace(/\s+/g, " ");
    },
    leave: separate,
  });
  return clip(collapse(text), limit);
}
