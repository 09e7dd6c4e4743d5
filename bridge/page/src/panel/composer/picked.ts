// What the agent receives about an element that the user pointed at.

import type { PickedElement } from "@wire/panel";
import type { Markup } from "@wire/reading";
import { describe, selectorOf } from "../../dom/describe";
import { clip, textOf } from "../../dom/text";
import { getHtml } from "../../read/query";
import { ownersOf } from "../../source/explain";

/** More than the agent sees: the hub cuts text after redacting it, so that no secret is missed for being cut. */
const TEXT_SENT = 600;
const MARKUP_SENT = 20_000;

export async function picked(element: Element): Promise<PickedElement> {
  const text = element.localName === "textarea" ? "" : textOf(element, TEXT_SENT);
  return { name: describe(element), selector: selectorOf(element), text, owners: await ownersOf(element) };
}

export function markupOf(element: Element): Markup {
  const markup = getHtml({ selector: selectorOf(element) });
  return { ...markup, html: clip(markup.html, MARKUP_SENT) };
}
