// Notices the navigations that an action starts. Some browsers announce one only many turns later, so those that can be
// foreseen are waited for.

import type { Realm } from "../core/native";
import { microtasks } from "../core/turns";
import { after } from "../core/wrap";
import { describe } from "../dom/describe";
import { lineage } from "../dom/tree";
import { cause, currentWork } from "./causes";
import { newWindowNote } from "./dialogs";

const SAME_WINDOW = /^(|_self|_top|_parent)$/i;

export function expectNavigation(): void {
  const work = cause();
  if (work && !work.navigated) work.begin({ label: "a navigation", kind: "navigation" });
}

function noticeNavigation({ type }: Event): void {
  const work = currentWork();
  if (!work) return;
  work.navigated = true;
  work.leaving ||= type === "beforeunload" || type === "pagehide";
  for (const job of work.jobs) if (job.kind === "navigation") work.jobs.delete(job);
  work.rouse();
}

function expectToOpen(url: string, from: Element, target: string | null): void {
  const name = target ?? from.ownerDocument.querySelector("base")?.target ?? "";
  if (name === "_blank") cause()?.notes.add(newWindowNote(url));
  else if (from.ownerDocument === document && SAME_WINDOW.test(name) && /^https?:/.test(url)) expectNavigation();
}

/** For a click that nothing cancelled. */
export function expectLink(clicked: Element): void {
  const link = lineage(clicked).find((at) => at.matches("a[href],area[href],button,input,label"));
  const { href, download } = (link ?? {}) as Partial<HTMLAnchorElement>;
  if (!link || typeof href !== "string" || download || link.hasAttribute("download")) return;
  const staysInDocument = href.includes("#") && href.split("#")[0] === location.href.split("#")[0];
  if (!staysInDocument) expectToOpen(href, link, link.getAttribute("target"));
}

async function expectSubmission(event: SubmitEvent): Promise<void> {
  if (!cause()) return;
  const form = event.target as HTMLFormElement;
  await microtasks();
  const setting = (name: string): string | null =>
    event.submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  if (event.defaultPrevented || !event.isTrusted || !form.isConnected || setting("method") === "dialog") return;
  const action = setting("action") ?? "";
  if (URL.canParse(action, form.baseURI)) expectToOpen(new URL(action, form.baseURI).href, form, setting("target"));
}

function noteInvalidField(event: Event): void {
  const field = event.target as HTMLInputElement;
  cause()?.notes.add(`${describe(field)} is invalid: ${field.validationMessage}`);
}

export function watchNavigation(realm: Realm): void {
  realm.addEventListener("invalid", noteInvalidField, true);
  if (realm !== window) return;
  addEventListener("submit", expectSubmission, true);
  for (const type of ["beforeunload", "pagehide", "popstate"]) addEventListener(type, noticeNavigation, true);
  const navigation = (window as { navigation?: EventTarget }).navigation;
  navigation?.addEventListener("navigate", (event) => {
    const { destination, downloadRequest } = event as Event & {
      destination: { sameDocument: boolean; url: string };
      downloadRequest: string | null;
    };
    const work = cause();
    if (!work || destination.sameDocument || downloadRequest !== null || !/^https?:/.test(destination.url)) return;
    work.navigated = false;
    expectNavigation();
  });
  for (const type of ["navigateerror", "currententrychange"]) navigation?.addEventListener(type, noticeNavigation);
  for (const name of ["back", "forward", "go"] as const) {
    after(History.prototype, name, () => history.length > 1 && expectNavigation());
  }
}

export function go(to: string): void {
  if (to === "back" || to === "forward") history[to]();
  else if (to === "reload") {
    expectNavigation();
    location.reload();
  } else {
    if (!to.includes("#")) expectNavigation();
    location.assign(to);
  }
}
