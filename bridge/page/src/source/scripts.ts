// Tells the hub which scripts this document runs. It never pairs a stack with a script that has changed since.

import type { LoadedScript } from "@wire/source";
import { isOwnUrl } from "../core/address";
import { isWelcomed, onWelcome, send } from "../core/link";
import { now, type Realm } from "../core/native";
import { documentId, setPreamble } from "../core/outbox";

const MAX_SCRIPTS = 5000;
const MAX_UNSENT = 500;
/** An edit to a Vue or Svelte file may replace only part of its module in the page, or none. */
const REPLACED_BY_EDITS = /\/_next\/static\/|\.hot-update\.js|\.(vue|svelte)($|\?t=)/;

const known = new Map<string, LoadedScript>();
const since = Math.floor(now() - performance.now());
let welcomed = false;
/** A dev server's thousand modules arrive a few at a time, and a frame for each few would slow the load. */
const unsent: LoadedScript[] = [];

export function noteScripts(loaded: LoadedScript[]): void {
  for (const script of loaded) if (known.size < MAX_SCRIPTS) known.set(script.url, script);
  if (!welcomed) return;
  unsent.push(...loaded);
  if (unsent.length >= MAX_UNSENT || loaded.some(({ replacedByEdits, map }) => replacedByEdits || map)) sendUnsent();
}

function sendUnsent(): void {
  if (unsent.length > 0) sendScripts(unsent.splice(0));
}

/** Sends what the present hub has not been told. */
function announce(): void {
  const wasWelcomed = welcomed;
  welcomed = isWelcomed();
  if (wasWelcomed) sendUnsent();
  else if (welcomed) sendAll();
}

function sendAll(): void {
  // One frame for each map, since together they may be too large for one.
  const all = [...known.values()];
  sendScripts(all.filter((script) => !script.map));
  for (const script of all) if (script.map) sendScripts([script]);
}

function sendScripts(loaded: LoadedScript[]): void {
  send({ type: "scripts", document: documentId, since, loaded });
}

export function watchScripts(realm: Realm): void {
  if (realm === window) {
    // The first batch is sent before the welcome's listeners run.
    setPreamble(announce);
    onWelcome(announce);
  }
  // Its timing entry comes only once it has loaded, and the hub must never take it for a script to fetch.
  noteScripts([{ url: realm.location.href.replace(/#.*/, ""), at: since, isDocument: true, replacedByEdits: false }]);
  const observer = new realm.PerformanceObserver((list) => {
    const entries = (list.getEntries() as PerformanceResourceTiming[]).filter(isAppScript);
    const webpack = entries.length > 0 && Object.keys(realm).some((key) => key.startsWith("webpackHotUpdate"));
    noteScripts(
      entries.map(({ name, startTime, decodedBodySize, entryType }) => ({
        url: name.replace(/#.*/, ""),
        // The performance clock stands still while the machine sleeps.
        at: Math.ceil(now() - realm.performance.now() + startTime),
        size: decodedBodySize || undefined,
        isDocument: entryType === "navigation",
        replacedByEdits: entryType === "resource" && (webpack || REPLACED_BY_EDITS.test(name)),
      })),
    );
  });
  for (const type of ["navigation", "resource"]) observer.observe({ type, buffered: true });
}

function isAppScript({ name, initiatorType }: PerformanceResourceTiming): boolean {
  if (/^(fetch|xmlhttprequest|beacon)$/.test(initiatorType) || name.length > 2000) return false;
  const isScript = /^(script|navigation)$/.test(initiatorType) || /\.(m?[jt]sx?|vue|svelte)($|\?)/.test(name);
  return isScript && !name.includes("/node_modules/") && !isOwnUrl(name);
}
