// One action or page load. Preparing starts to watch, the input is the driver's, and collecting tells what came of it.

import type { Effects, Watch } from "@wire/acting";
import { clearTimer, now, quietly, setTimer } from "../core/native";
import { presence } from "../core/presence";
import { ChangeWatch } from "../effects/changes";
import { documentTiming, Settling } from "../effects/settling";
import { ABANDONED_MS, Tracking, trackLoad } from "../effects/tracking";
import type { Job, Work } from "../effects/work";
import { type StateWatch, watchState } from "../source/state";

const MAX_LISTED = 20;
export const IS_FIREFOX = "mozInnerScreenX" in window;

/** What one step of a call hands to the next. */
interface CallSoFar {
  session: string;
  changes: ChangeWatch;
  url: string;
  title: string;
  /** Each earlier step's jobs that were named as unfinished. */
  unfinished: [Work, Job][];
  expiry?: number;
}

let latest: Action | undefined;
let betweenSteps: CallSoFar | undefined;

export function prepare(options: Watch, session: string, subject: "input" | "load" = "input"): Action {
  latest?.collectNow();
  latest = new Action(subject === "load" ? trackLoad(options) : new Tracking(options), session);
  return latest;
}

export function latestAction(): Action {
  if (!latest) throw new Error("No action has run in this document.");
  return latest;
}

function takeCall(session: string, { continuesCall }: Watch): CallSoFar | undefined {
  const call = betweenSteps;
  betweenSteps = undefined;
  clearTimer(call?.expiry);
  if (continuesCall && call?.session === session) return call;
  call?.changes.stop();
  return undefined;
}

export class Action {
  readonly work: Work;
  readonly settling: Settling;
  readonly state: StateWatch;
  readonly changes: ChangeWatch;
  private settled: Promise<Effects> | undefined;
  private readonly call: CallSoFar;
  private readonly continuesChanges: boolean;
  private effects: Effects | undefined;
  private readonly expiry = setTimer(() => this.collectNow(), ABANDONED_MS);

  constructor(
    private readonly tracking: Tracking,
    session: string,
  ) {
    const earlier = takeCall(session, tracking.options);
    this.continuesChanges = earlier !== undefined;
    const [url, title] = [location.href, document.title];
    this.call = earlier ?? { session, changes: new ChangeWatch(), url, title, unfinished: [] };
    this.work = tracking.work;
    this.changes = this.call.changes;
    this.state = watchState();
    this.settling = new Settling(tracking, this.changes);
  }

  /** The effects, if there is nothing to wait for. For a quiet moment. */
  async collectIfSettled(): Promise<Effects | undefined> {
    // The input itself may have taken long.
    this.work.progressAt = now();
    const wait = await this.settling.timeToWait();
    if (wait === 0 || this.tracking.options.timeout === 0) return this.collectNow();
    this.settled = this.collectAfter(wait);
    return undefined;
  }

  async collectWhenSettled(): Promise<Effects> {
    return (await this.settled) ?? this.collectNow();
  }

  /** Ends the watch. Later calls give the same answer. */
  collectNow(): Effects {
    if (this.effects) return this.effects;
    const { work, call, settling } = this;
    call.unfinished = call.unfinished.filter(([earlier, job]) => earlier.jobs.has(job));
    const summary = work.isLoad ? { changes: [], moreChanges: 0 } : call.changes.summary();
    const unfinished = settling.unfinished(call.unfinished.map(([, job]) => job));
    this.tracking.stop();
    this.state.stop();
    clearTimer(this.expiry);
    const present = presence();
    this.effects = {
      ...summary,
      ...unfinished,
      continuesChanges: this.continuesChanges,
      dialogs: work.dialogs,
      notes: [...work.notes].slice(0, MAX_LISTED),
      browserEffects: [...work.browserEffects].slice(0, MAX_LISTED),
      url: location.href === call.url ? undefined : present.url,
      title: document.title === call.title ? undefined : present.title,
      status: work.isLoad ? documentTiming()?.responseStatus : undefined,
      state: work.isLoad ? undefined : quietly(this.state.report),
      leaving: work.leaving ? (present.leaving ?? "") : undefined,
      announcesLate: !IS_FIREFOX && !("navigation" in window),
    };
    if (this.tracking.options.hasNextStep && !work.isLoad) this.handOver();
    else call.changes.stop();
    return this.effects;
  }

  private async collectAfter(firstWait: number): Promise<Effects> {
    for (let wait = firstWait; wait > 0; wait = await this.settling.timeToWait()) await this.work.waitForEvent(wait);
    return this.collectNow();
  }

  private handOver(): void {
    const { work, call, settling } = this;
    for (const job of work.jobs) if (settling.isWorthNaming(job)) call.unfinished.push([work, job]);
    call.url = location.href;
    call.title = document.title;
    call.expiry = setTimer(() => call.changes.stop(), ABANDONED_MS);
    betweenSteps = call;
  }
}
