// What an action asks of the browser outside the page: windows, downloads, the clipboard and the like. Browsers grant
// most of these only just after a real user's input (https://html.spec.whatwg.org/#tracking-user-activation).

import { quietly, type Realm } from "../core/native";
import { removeOwnFrames } from "../core/stack";
import { after, wrap } from "../core/wrap";
import { clip } from "../dom/text";
import { beginJob, liveCause, shortUrl } from "./causes";
import { prototypeOf } from "./patches";

const SYNTHETIC = "because Tabwire's input is synthetic; it may work for the user";
/** What the APIs throw for want of a user's input. Full screen uses TypeError. */
const REFUSAL = /^(NotAllowed|Security|WrongDocument)Error$/;

/** By class, with "" for the window itself. */
const GATED_METHODS: Record<string, string> = {
  "": "showOpenFilePicker showSaveFilePicker showDirectoryPicker queryLocalFonts",
  Clipboard: "read readText write writeText",
  Element: "requestFullscreen requestPointerLock",
  HTMLInputElement: "showPicker",
  HTMLSelectElement: "showPicker",
  HTMLMediaElement: "play",
  HTMLVideoElement: "requestPictureInPicture",
  Navigator: "share",
  MediaDevices: "getDisplayMedia",
  PaymentRequest: "show",
  EyeDropper: "open",
  DocumentPictureInPicture: "requestWindow",
  Bluetooth: "requestDevice",
  USB: "requestDevice",
  HID: "requestDevice",
  Serial: "requestPort",
};

function hasUserActivation(): boolean {
  return navigator.userActivation?.isActive === true;
}

function note(text: string): void {
  liveCause()?.browserEffects.add(clip(text, 1000));
}

/** For a window of which the page does not learn whether it opened. */
export function noteNewWindow(url: string): void {
  const doubt = hasUserActivation() ? "" : `, which the browser may have blocked ${SYNTHETIC}`;
  note(`asked for a new window at ${shortUrl(url)}${doubt}`);
}

export function isDownloadLink(link: Element): link is HTMLAnchorElement {
  return link.hasAttribute("download");
}

export function noteDownload({ download, href }: HTMLAnchorElement): void {
  const source = /^(blob|data):/.test(href) ? "that the page made" : `from ${shortUrl(href)}`;
  note(`started the download of ${download ? JSON.stringify(download) : "a file"} ${source}`);
}

function watchWindows(realm: Realm): void {
  wrap(realm, "open", (proceed, _, [url, target, features]) => {
    const wasActive = hasUserActivation();
    const opened = proceed();
    if (!liveCause(realm) || /^_(self|top|parent)$/i.test(String(target))) return opened;
    const address = quietly(() => new URL(String(url || "about:blank"), realm.document.baseURI).href) ?? "";
    if (opened) note(`opened a window at ${shortUrl(address)}`);
    else if (/noopener|noreferrer/i.test(String(features))) noteNewWindow(address);
    else note(`the browser blocked a pop-up window at ${shortUrl(address)}${wasActive ? "" : ` ${SYNTHETIC}`}`);
    return opened;
  });
}

function callGated(api: string, proceed: () => unknown): unknown {
  const work = liveCause();
  const wasActive = hasUserActivation();
  const succeeded = (): void => void work?.browserEffects.add(`called ${api}`);
  const failed = (error: unknown): never => {
    const name = (error as Error | undefined)?.name ?? "";
    const isRefusal = REFUSAL.test(name) || (name === "TypeError" && api.includes("Fullscreen"));
    if (isRefusal) work?.browserEffects.add(`the browser refused ${api}${wasActive ? "" : ` ${SYNTHETIC}`}`);
    quietly(() => removeOwnFrames(error));
    throw error;
  };
  let result: Promise<unknown> | undefined;
  try {
    result = proceed() as typeof result;
  } catch (error) {
    failed(error);
  }
  if (!result?.then) {
    succeeded();
    return result;
  }
  const end = beginJob({ label: `${api}, which may be asking the user`, outlook: "uncertain" });
  // The app gets a promise that has no handler yet, so a refusal that it ignores is still unhandled.
  return result.then(
    (value) => {
      succeeded();
      end?.();
      return value;
    },
    (error) => {
      end?.();
      failed(error);
    },
  );
}

/** A click on such an input asks for a picker, and the browser tells nobody when it refuses. */
function notePicker(input: HTMLInputElement, wasActive: boolean): void {
  if (input.localName !== "input" || input.disabled || !/^(file|color)$/.test(input.type)) return;
  const next = input.type === "file" ? "act's upload step gives it files" : "fill sets it";
  const outcome = wasActive ? "opened a" : "opens no";
  note(`the browser ${outcome} ${input.type} picker${wasActive ? "" : " for synthetic input"}; ${next}`);
}

export function watchBrowserEffects(realm: Realm): void {
  watchWindows(realm);
  for (const [className, methods] of Object.entries(GATED_METHODS)) {
    const owner = className ? prototypeOf(realm, className) : (realm as unknown as Record<string, unknown>);
    for (const method of methods.split(" ")) {
      const api = `${/^$|Element$/.test(className) ? "" : `${className}.`}${method}()`;
      wrap(owner, method, (proceed) => callGated(api, proceed));
    }
  }
  after(realm.Document.prototype, "execCommand", (_, [command], isDone) => {
    if (!/^(copy|cut|paste)$/i.test(String(command))) return;
    const api = `execCommand("${command}")`;
    note(isDone ? `called ${api}` : `the browser refused ${api}${hasUserActivation() ? "" : ` ${SYNTHETIC}`}`);
  });
  realm.addEventListener("click", (event) => {
    if (!event.defaultPrevented) notePicker(event.composedPath()[0] as HTMLInputElement, hasUserActivation());
  });
  wrap(realm.HTMLElement.prototype, "click", (proceed, element) => {
    // The listener does not hear of an input that is in no document.
    quietly(() => element.isConnected || notePicker(element as HTMLInputElement, hasUserActivation()));
    return proceed();
  });
}
