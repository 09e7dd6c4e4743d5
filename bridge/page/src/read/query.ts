// query_dom and get_html.

import type { GetHtml, Markup, Matches, QueryDom } from "@wire/reading";
import { OWN_TAG } from "../core/address";
import { idOf } from "../dom/describe";
import { findAll, findOne } from "../dom/find";
import { secretsIn } from "../dom/secrets";
import { clip, textOf } from "../dom/text";
import { rootsBelow } from "../dom/tree";

/** More than a reply shows: the hub cuts text after redacting it, so that no secret is missed for being cut. */
const TEXT_SENT = 600;
const NAME_SENT = 200;
const CLASSES_SENT = 100;
/** No reply has room for more. */
const MATCHES_SENT = 550;
const MARKUP_SENT = 2_000_000;

export interface Identity {
  tag: string;
  id: string | null;
  classes: string[];
}

export function identify(element: Element): Identity {
  const classes = [...element.classList].slice(0, CLASSES_SENT).map((name) => clip(name, NAME_SENT));
  return { tag: element.localName, id: clip(idOf(element), NAME_SENT) || null, classes };
}

export function summarise(element: Element): Identity & { textContent: string } {
  return { ...identify(element), textContent: textOf(element, TEXT_SENT) };
}

export function queryDom({ selector, offset }: QueryDom): Matches {
  const found = findAll(selector);
  return { total: found.length, elements: found.slice(offset, offset + MATCHES_SENT).map(summarise) };
}

export function getHtml({ selector }: GetHtml): Markup {
  const element = findOne(selector);
  const shadowRoots = rootsBelow(element).filter((root) => root.nodeType === 11) as ShadowRoot[];
  const within = (css: string): Element[] => [element, ...shadowRoots].flatMap((at) => [...at.querySelectorAll(css)]);
  let html = element.outerHTML;
  if (shadowRoots.length > 0 && element.getHTML) {
    const end = `</${element.localName}>`;
    html = `${html.slice(0, -element.innerHTML.length - end.length)}${element.getHTML({ shadowRoots })}${end}`;
  }
  for (const own of within(OWN_TAG)) html = html.replace(own.outerHTML, "");
  return {
    tag: element.localName,
    html: clip(html, MARKUP_SENT),
    truncated: html.length > MARKUP_SENT,
    secrets: secretsIn([element, ...within("input,textarea")]),
  };
}
