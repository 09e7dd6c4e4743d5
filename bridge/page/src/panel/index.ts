// The part of the panel that every page loads. All that the user sees loads later, once a hub has welcomed the page.

import type { ShowCommand } from "@wire/panel";
import { onCommand } from "../core/commands";
import type { Feature } from "../core/feature";
import { onPanelUpdate, onWelcome } from "../core/link";
import { parse, quietly } from "../core/native";
import type { PanelIndicator } from "./contract";
import { holdEarlyKeys, interceptEarlyKey } from "./early-keys";

const SAVED_KEY = "__tabwire_panel";
const INPUT_EVENTS =
  "keydown keyup keypress beforeinput input compositionstart compositionupdate compositionend paste copy cut focus blur focusin focusout pointerdown pointerup pointermove pointercancel pointerover mousedown mouseup mousemove mouseover click auxclick dblclick contextmenu touchstart touchend";

let welcome: Parameters<PanelIndicator["connect"]>[0];
let indicator: PanelIndicator | undefined;
let loading: Promise<PanelIndicator> | undefined;
let saved: string | undefined;

function whyOff(): string | undefined {
  const { TABWIRE_PANEL: wanted, Cypress } = window as { TABWIRE_PANEL?: unknown; Cypress?: unknown };
  if (!welcome?.panel) return "in Tabwire's settings";
  if (wanted === false) return "by window.TABWIRE_PANEL";
  return wanted !== true && (navigator.webdriver || Cypress) ? "under a test runner" : undefined;
}

async function loadIndicator(): Promise<PanelIndicator> {
  const { Indicator } = await import("./indicator/indicator");
  indicator = new Indicator(() => import("./composer"), saved);
  indicator.connect(welcome);
  return indicator;
}

/** The page's own scripts can set `TABWIRE_PANEL` until it is parsed. */
function refresh(): void {
  indicator?.connect(welcome);
  if (document.readyState === "loading" || whyOff()) return;
  loading ??= loadIndicator();
  // `show_user` reports the error.
  loading.catch(() => (loading = undefined));
}

/** As with the tab's handoff, the state is in sessionStorage only between two documents. */
function takeSaved(): void {
  quietly(() => {
    saved = sessionStorage.getItem(SAVED_KEY) ?? undefined;
    sessionStorage.removeItem(SAVED_KEY);
    if (saved && !indicator && parse(saved).isWriting) holdEarlyKeys();
  });
}

function leaveSaved(): void {
  for (const json of indicator?.save() ?? [saved]) if (json) quietly(() => sessionStorage.setItem(SAVED_KEY, json));
}

function intercept(event: Event): void {
  interceptEarlyKey(event);
  if (!event.cancelBubble) indicator?.intercept(event);
}

export const panel: Feature = {
  install(realm) {
    // Only a listener that is older than the app's can keep an event from all of them.
    for (const type of INPUT_EVENTS.split(" ")) realm.addEventListener(type, intercept, true);
    if (realm !== window) return;
    takeSaved();
    addEventListener("pageshow", (event) => event.persisted && takeSaved());
    addEventListener("pagehide", leaveSaved);
    document.addEventListener("DOMContentLoaded", refresh);
    onWelcome((next) => {
      welcome = next;
      refresh();
    });
    onPanelUpdate((update) => indicator?.receive(update));
    onCommand((action) => indicator?.beginCommand(action));
  },
  commands: {
    async show_user(command: ShowCommand) {
      const off = whyOff();
      if (off) throw new Error(`The panel is off ${off}. Tell the user in your own reply.`);
      loading ??= loadIndicator();
      await (await loading).show(command);
      return null;
    },
  },
};
