// Notices the navigations that an action starts. Some browsers announce one only many turns later, so those that can be
// foreseen are waited for.

import type { Realm } from "../core/native";
import { microtasks } from "../core/turns";
import { after } from "../core/wrap";
import { describe } from "../dom/describe";
import { hostOf, lineage } from "../dom/tree";
import { isDownloadLink, noteDownload, noteNewWindow } from "./browser-effects";
import { cause, currentWork } from "./causes";
import { followLoad } from "./channels/loads";

const SAME_WINDOW = /^(|_self|_top|_parent)$/i;
const OTHER_PROGRAM = /^(mailto|tel|sms):/;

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
  work.resume();
}

function expectToOpen(url: string, from: Element, target: string | null): void {
  const name = target ?? from.ownerDocument.querySelector("base")?.target ?? "";
  const frame = frameNamed(name, from.ownerDocument);
  if (OTHER_PROGRAM.test(url)) cause()?.browserEffects.add(`asked another program to open ${url.slice(0, 1000)}`);
  else if (!frame && !SAME_WINDOW.test(name)) noteNewWindow(url);
  else if (!/^https?:/.test(url)) return;
  else if (frame) followLoad(frame, "uncertain");
  else expectNavigation();
}

/** The frame that a link or form of `owner` with this target navigates. */
function frameNamed(name: string, owner: Document): Element | null {
  if (/^(|_self)$/i.test(name)) return hostOf(owner);
  const selector = `:is(iframe,frame)[name="${CSS.escape(name)}"]`;
  return owner.querySelector(selector) ?? document.querySelector(selector);
}

/** For a click that nothing cancelled. */
export function expectLink(clicked: Element): void {
  const link = lineage(clicked).find((at) => at.matches("a[href],area[href],button,input,label"));
  const { href } = (link ?? {}) as Partial<HTMLAnchorElement>;
  if (!link || typeof href !== "string") return;
  const staysInDocument = href.includes("#") && href.split("#")[0] === link.ownerDocument.URL.split("#")[0];
  if (isDownloadLink(link)) noteDownload(link);
  else if (!staysInDocument) expectToOpen(href, link, link.getAttribute("target"));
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
  realm.addEventListener("submit", expectSubmission, true);
  const frame = hostOf(realm.document);
  if (frame) {
    realm.addEventListener("beforeunload", () => followLoad(frame, "uncertain"));
    return;
  }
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

/** Apps save a file by clicking a link of their own making, which is often in no document. */
export function watchScriptedLinks(realm: Realm): void {
  const follow = (element: Element): void => {
    // A router may have cancelled a click on an ordinary link in the document.
    if (cause(realm) && element.localName === "a" && (isDownloadLink(element) || !element.isConnected)) {
      expectLink(element);
    }
  };
  after(realm.HTMLElement.prototype, "click", follow);
  after(realm.HTMLAnchorElement.prototype, "dispatchEvent", (link, [event], proceeds) => {
    if (proceeds && (event as Event).type === "click") follow(link);
  });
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
