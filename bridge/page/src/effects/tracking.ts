// The start and end of tracking an action's work. A document that an action led to is tracked from its first script on,
// which is before the hub can ask for that or the rest of the code has loaded.

import type { Watch } from "@wire/acting";
import { carryOver } from "../core/handoff";
import { clearTimer, now, quietly, setTimer } from "../core/native";
import { presence } from "../core/presence";
import { setCurrentWork } from "./causes";
import { PromiseWatch } from "./channels/promises";
import { adoptRequests, notePolls } from "./channels/requests";
import type { Undo } from "./patches";
import { Work } from "./work";

/** Longer than any call. Tracking ends by itself then, should the hub never come back to it. */
export const ABANDONED_MS = 60_000;
/** A hub asks about a new document as soon as it connects. */
const UNCLAIMED_MS = 10_000;

let latest: Tracking | undefined;
let unclaimedTimer: number | undefined;

export class Tracking {
  readonly work: Work;
  readonly promises: PromiseWatch;
  readonly undos: Undo[];

  constructor(
    readonly options: Watch,
    isLoad = false,
  ) {
    latest?.stop();
    latest = this;
    const work = new Work(options.acceptDialogs, isLoad);
    this.work = work;
    this.promises = new PromiseWatch(work);
    this.undos = quietly(() => this.promises.install()) ?? [];
    setCurrentWork(work);
    if (!isLoad) {
      notePolls(work);
      return;
    }
    adoptRequests(work);
    if (document.readyState === "complete") return;
    addEventListener("load", work.begin({ label: "the page's load event" }), { once: true });
  }

  stop(): void {
    if (this.work.ended) return;
    this.work.ended = true;
    this.work.resume();
    setCurrentWork(undefined);
    for (const undo of this.undos) undo();
  }
}

/** The tracking that began with this document, else a new one. */
export function trackLoad(options: Watch): Tracking {
  clearTimer(unclaimedTimer);
  return latest?.work.isLoad && !latest.work.ended ? latest : new Tracking(options, true);
}

function optionsForNextDocument(): Watch | undefined {
  if (!latest || now() - latest.work.beganAt > ABANDONED_MS) return undefined;
  const { work, options } = latest;
  return work.leaving || (!work.ended && presence().leaving !== null) ? options : undefined;
}

export function trackLoadsThatActionsCause(): void {
  carryOver("load", optionsForNextDocument, (options) => {
    if (!options) return;
    const tracking = new Tracking(options, true);
    unclaimedTimer = setTimer(() => tracking.stop(), UNCLAIMED_MS);
  });
}
