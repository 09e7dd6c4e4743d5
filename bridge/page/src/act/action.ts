// One action, in three parts. Prepare starts to watch, the input is the driver's, and collect tells what came of it.

import type { Effects, Performed, Watch } from "@wire/acting";
import { clearTimer, quietly, setTimer } from "../core/native";
import { presence } from "../core/presence";
import { selectorOf } from "../dom/describe";
import { track } from "../effects/causes";
import { ChangeWatch } from "../effects/changes";
import { Work } from "../effects/work";
import type { Refused } from "../input/actionability";
import { watchState } from "../source/state";

/** How long past its timeout an action is watched, should the hub never collect it. */
const GRACE_MS = 5000;
const MAX_LISTED = 20;
export const IS_FIREFOX = "mozInnerScreenX" in window;

let latest: Action | undefined;

export function prepare(watch: Watch): Action {
  latest?.collectNow();
  latest = new Action(watch);
  return latest;
}

export function latestAction(): Action {
  if (!latest) throw new Error("No action has run in this document.");
  return latest;
}

export class Action {
  readonly work: Work;
  readonly changes = new ChangeWatch(() => this.work.stir());
  readonly state = watchState();
  private readonly url = location.href;
  private readonly title = document.title;
  private settled?: Promise<Effects>;
  private effects?: Effects;
  private expiry?: number;

  constructor(private readonly watch: Watch) {
    this.work = new Work(watch.acceptDialogs);
    track(this.work);
  }

  /** Answers when `input` has ended: with the effects too, unless work is pending. */
  async run(input: () => Promise<Performed>): Promise<Performed> {
    const performed = await input().catch(
      (error: Refused): Performed => ({
        refusal: { reason: error.message, cover: error.cover && selectorOf(error.cover) },
      }),
    );
    const { timeout } = this.watch;
    if (this.work.done || performed.refusal || timeout === 0) return { ...performed, effects: this.collectNow() };
    this.expiry = setTimer(() => this.collectNow(), timeout + GRACE_MS);
    this.settled = this.work.settled().then(() => this.collectNow());
    return performed;
  }

  async collectWhenSettled(): Promise<Effects> {
    return this.settled ?? this.collectNow();
  }

  /** Ends the watch. Later calls give the same answer. */
  collectNow(): Effects {
    if (this.effects) return this.effects;
    const { work } = this;
    const labels = (deferred: boolean): string[] =>
      [...work.jobs].flatMap((job) => (!!job.deferred === deferred ? job.label : [])).slice(0, MAX_LISTED);
    const present = presence();
    work.ended = true;
    work.rouse();
    track(undefined);
    clearTimer(this.expiry);
    this.state.stop();
    this.effects = {
      ...this.changes.finish(),
      dialogs: work.dialogs,
      notes: [...work.notes].slice(0, MAX_LISTED),
      pending: labels(false),
      deferred: labels(true),
      url: location.href === this.url ? undefined : present.url,
      title: document.title === this.title ? undefined : present.title,
      state: quietly(this.state.report),
      leaving: work.leaving ? (present.leaving ?? "") : undefined,
      announcesLate: !IS_FIREFOX && !("navigation" in window),
    };
    return this.effects;
  }
}
