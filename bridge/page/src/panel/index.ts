// The panel's hook in the page script. All that the user sees loads later, once a hub has welcomed the page.

import type { ShowCommand } from "@wire/panel";
import { onCommand } from "../core/commands";
import type { Feature } from "../core/feature";
import { loadModule } from "../core/lazy";
import { onPanelUpdate, onWelcome, send } from "../core/link";
import { quietly } from "../core/native";
import { emit } from "../core/outbox";
import { findOne } from "../dom/find";
import type * as IndicatorModule from "../lazy/indicator";
import { getHtml } from "../read/query";
import { drawArea } from "../read/screenshot";
import { ownersOf } from "../source/explain";
import type { Shell } from "./contract";

const SAVED_KEY = "__tabwire_panel";
const INPUT_EVENTS =
  "keydown keyup keypress beforeinput input compositionstart compositionupdate compositionend paste copy cut focus blur focusin focusout pointerdown pointerup pointermove pointercancel pointerover mousedown mouseup mousemove mouseover click auxclick dblclick contextmenu touchstart touchend";

let welcome: Parameters<Shell["connect"]>[0];
let shell: Shell | undefined;
let loading: Promise<Shell> | undefined;
let saved: string | undefined;

function whyOff(): string | undefined {
  const { TABWIRE_PANEL: wanted, Cypress } = window as { TABWIRE_PANEL?: unknown; Cypress?: unknown };
  if (!welcome?.panel) return "in Tabwire's settings";
  if (wanted === false) return "by window.TABWIRE_PANEL";
  return wanted !== true && (navigator.webdriver || Cypress) ? "under a test runner" : undefined;
}

async function loadShell(): Promise<Shell> {
  const { Indicator } = await loadModule<typeof IndicatorModule>("indicator");
  shell = new Indicator({ send, emit, loadModule, findOne, getHtml, ownersOf, drawArea }, saved);
  shell.connect(welcome);
  return shell;
}

/** The page's own scripts have had their say about the panel by the time that it is parsed. */
function refresh(): void {
  shell?.connect(welcome);
  if (document.readyState === "loading" || whyOff()) return;
  loading ??= loadShell();
  // `show_user` tells why.
  loading.catch(() => {});
}

/** As with the tab's handoff, the state is in sessionStorage only between two documents. */
function takeSaved(): void {
  quietly(() => {
    saved = sessionStorage.getItem(SAVED_KEY) ?? undefined;
    sessionStorage.removeItem(SAVED_KEY);
  });
}

function leaveSaved(): void {
  for (const json of shell?.save() ?? [saved]) if (json) quietly(() => sessionStorage.setItem(SAVED_KEY, json));
}

export const panel: Feature = {
  install(realm) {
    if (realm !== window) return;
    // Only a listener that is older than the app's can keep an event from all of them.
    for (const type of INPUT_EVENTS.split(" ")) addEventListener(type, (event) => shell?.intercept(event), true);
    takeSaved();
    addEventListener("pageshow", (event) => event.persisted && takeSaved());
    addEventListener("pagehide", leaveSaved);
    document.addEventListener("DOMContentLoaded", refresh);
    onWelcome((next) => {
      welcome = next;
      refresh();
    });
    onPanelUpdate((update) => shell?.receive(update));
    onCommand((action) => shell?.makeWayFor(action));
  },
  commands: {
    async show_user(command: ShowCommand) {
      const off = whyOff();
      if (off) throw new Error(`The panel is off ${off}. Tell the user in your own reply.`);
      loading ??= loadShell();
      await (await loading).show(command);
    },
  },
};
