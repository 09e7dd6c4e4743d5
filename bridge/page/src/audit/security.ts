// The audit of what a page gives away.

import { quietly } from "../core/native";
import { type Audit, attribute, type Page, rule, tallied } from "./finding";

const LOADERS =
  "[src],[srcset],[poster],object[data],link:is([rel~=stylesheet],[rel*=icon],[rel*=load],[rel=manifest])";
const ON_THIS_MACHINE = /^(127\.0\.0\.1|\[::1]|(.*\.)?localhost|.*\.test)$/;

export function auditSecurity({ document, select }: Page): Audit {
  const { protocol, origin } = document.location;
  const isHttps = protocol === "https:";
  const loadsOverHttp = (element: Element): boolean =>
    ["src", "poster", "data", "href"].some((name) => /^http:/i.test(attribute(element, name))) ||
    /(^|,)\s*http:/i.test(attribute(element, "srcset"));
  // A relative action, or one to a dev server, takes the site's own scheme once it is deployed.
  const postsOverHttp = (element: Element): boolean => {
    const target = quietly(() => new URL(attribute(element, element.matches("form") ? "action" : "formaction")));
    const isOwnServer = target && (target.origin === origin || ON_THIS_MACHINE.test(target.hostname));
    return target?.protocol === "http:" && (isHttps || !isOwnServer);
  };
  const isAutocompleted = (field: HTMLInputElement): boolean =>
    !/(^|\s)(off|(current|new)-password|one-time-code)(\s|$)/i.test(
      attribute(field, "autocomplete") || attribute(field.form ?? field, "autocomplete"),
    );
  return tallied(
    [
      rule("mixed-content", "error", "Load it over https", isHttps ? select(LOADERS).filter(loadsOverHttp) : []),
      rule("insecure-form", "error", "Submit it over https", select("form[action],[formaction]").filter(postsOverHttp)),
      rule(
        "missing-noopener",
        "warning",
        'Add rel="noopener"',
        select(":is(a,area)[target=_blank i]:not([rel~=noopener i],[rel~=noreferrer i])"),
      ),
      rule(
        "password-autocomplete",
        "warning",
        "Set autocomplete to current-password, new-password or off",
        select<HTMLInputElement>("input[type=password]").filter(isAutocompleted),
      ),
    ].flat(),
  );
}
