// Decides when an action's work is over. Work that is sure to end is always waited for. For the rest it matters whether
// the page shows a result: to say that nothing changed takes more certainty than to say what did.

import { now, quietly } from "../core/native";
import { hydratingFramework } from "../frameworks/hydration";
import { watchDrawing } from "./canvas";
import { liveCause } from "./causes";
import type { ChangeWatch } from "./changes";
import { AnimationWatch } from "./channels/animations";
import { followLoadsIn, noteScriptElements, watchDetachedImages, watchScriptArrivals } from "./channels/loads";
import { textIn } from "./labels";
import { Rank } from "./mutations";
import { type Outcome, showsBusy } from "./outcome";
import type { Tracking } from "./tracking";
import { USUAL_DELAY_MS, unseenWorkTime } from "./unseen";
import type { Job, Outlook, Work } from "./work";

/** Milliseconds since the work's last progress. The action's timeout ends any wait. */
const WAITS: Record<Outlook, { withResult: number; without: number }> = {
  ends: { withResult: Infinity, without: Infinity },
  uncertain: { withResult: 500, without: Infinity },
  slow: { withResult: 0, without: Infinity },
  background: { withResult: 0, without: 1000 },
  distant: { withResult: 0, without: 0 },
};
const HYDRATION_CHECK_MS = 20;
const MAX_LISTED = 20;

export class Settling {
  /** Set for a step whose result is its own input, such as a filled field. */
  hasOwnResult = false;
  private outcome: Outcome = "none";
  /** When a script last arrived, or the app was last seen starting. */
  private loadingAt: number | undefined;
  private readonly work: Work;
  private readonly animations: AnimationWatch;

  constructor(
    private readonly tracking: Tracking,
    private readonly changes: ChangeWatch,
  ) {
    const { work } = tracking;
    this.work = work;
    this.animations = new AnimationWatch(work);
    changes.beginStep((records) => this.takeMutations(records));
    noteScriptElements();
    const drawn = (element: Element): void => {
      changes.extra.push({ kind: "changed", element, rank: Rank.State, detail: "redrawn" });
    };
    const scriptArrived = (): void => {
      this.loadingAt = work.progressAt = now();
    };
    quietly(() =>
      tracking.undos.push(watchScriptArrivals(scriptArrived), watchDetachedImages(), ...watchDrawing(drawn)),
    );
  }

  /** The milliseconds after which to ask again, unless a job ends sooner; 0 once it is over. For a quiet moment. */
  async timeToWait(): Promise<number> {
    const { work } = this;
    if (work.isLoad && !work.ended && !work.leaving && startingApp()) {
      this.loadingAt = work.progressAt = now();
      return HYDRATION_CHECK_MS;
    }
    if (work.done) await this.tracking.promises.followUnsettled();
    if (work.ended || work.leaving) return 0;
    if (work.done) {
      this.outcome = this.presentOutcome();
      if (!work.isLoad) quietly(() => this.animations.follow(this.changes.changedElements(), this.hasResult));
    }
    let wait = work.done ? this.waitForUnseenWork() : 0;
    for (const job of work.jobs) wait = Math.max(wait, this.waitFor(job));
    let until = work.progressAt + wait;
    // The hub gives a load far longer than its timeout, for the sake of a dev server that is still compiling.
    if (work.isLoad) until = Math.min(until, (this.loadingAt ?? work.beganAt) + this.tracking.options.timeout);
    return Math.max(0, until - now());
  }

  /** The labels of what has not ended: of what was being waited for, and of the rest. */
  unfinished(earlierJobs: Job[]): { pending: string[]; deferred: string[] } {
    const { work } = this;
    if (!work.done) this.outcome = quietly(() => this.presentOutcome()) ?? this.outcome;
    const jobs = [...work.jobs].filter((job) => this.isWorthNaming(job));
    const isPending = ({ outlook = "ends" }: Job): boolean => outlook === "ends" || outlook === "uncertain";
    const all = [...jobs, ...earlierJobs];
    // A promise mostly stands for something that has a better name.
    const named = all.filter(({ kind }) => kind !== "promise");
    const listed = named.some(isPending) ? named : all;
    const pending = listed.filter(isPending).map(({ label }) => label);
    const deferred = listed.filter((job) => !isPending(job)).map(({ label }) => label);
    const starting = work.isLoad && startingApp();
    if (starting) pending.unshift(starting);
    if (work.isRestless && !this.hasResult) deferred.push("scripts that keep running");
    const distinct = (labels: string[]): string[] => [...new Set(labels)].slice(0, MAX_LISTED);
    return { pending: distinct(pending), deferred: distinct(deferred) };
  }

  isWorthNaming({ label, outlook }: Job): boolean {
    // Every app sets up polls and long timers as it starts.
    if (this.work.isLoad && this.hasResult && (outlook === "distant" || outlook === "slow")) return false;
    return label !== "" && (outlook !== "background" || !this.hasResult);
  }

  private get hasResult(): boolean {
    return this.outcome === "result";
  }

  private presentOutcome(): Outcome {
    const { work } = this;
    if (work.isLoad) return outcomeOfLoad();
    const outcome = this.changes.outcome();
    const hasOtherResult = this.hasOwnResult || work.browserEffects.size > 0;
    return hasOtherResult && outcome !== "busy" ? "result" : outcome;
  }

  private waitFor({ outlook = "ends", kind }: Job): number {
    // What a server rendered looks like a result before the app has started.
    const isAppStart = this.work.isLoad && kind === "promise" && outlook === "uncertain";
    return WAITS[outlook][this.hasResult && !isAppStart ? "withResult" : "without"];
  }

  private waitForUnseenWork(): number {
    const isDoubtful = this.work.isLoad || this.outcome === "none" || this.outcome === "busy";
    return Math.max(isDoubtful ? unseenWorkTime() : 0, this.loadingAt && !this.work.isLoad ? USUAL_DELAY_MS : 0);
  }

  private takeMutations(records: MutationRecord[]): boolean {
    if (liveCause() !== this.work) return false;
    quietly(() => followLoadsIn(records));
    this.work.resume();
    return true;
  }
}

export function documentTiming(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}

/** What keeps a new document's app from being interactive, if anything is known to. */
function startingApp(): string | undefined {
  if (document.readyState !== "complete" && !documentTiming()?.domContentLoadedEventEnd) return "the page's scripts";
  const framework = hydratingFramework();
  return framework && `the hydration of ${framework}`;
}

function outcomeOfLoad(): Outcome {
  const { body } = document;
  if (!body || showsBusy(body)) return "busy";
  return textIn(body) || body.querySelector("input,canvas,img,svg") ? "result" : "none";
}
