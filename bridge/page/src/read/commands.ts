import type { Handlers } from "../core/feature";
import { evaluate } from "./evaluate";
import { inspect } from "./inspect";
import { setAttribute, setStyle, setText } from "./previews";
import { getHtml, queryDom } from "./query";
import { screenshot } from "./screenshot";
import { takeSnapshot } from "./snapshot";

export const readingCommands: Partial<Handlers> = {
  evaluate,
  screenshot,
  inspect,
  query_dom: queryDom,
  get_html: getHtml,
  snapshot: takeSnapshot,
  set_style: setStyle,
  set_attribute: setAttribute,
  set_text: setText,
};
