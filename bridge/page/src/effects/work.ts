// The work that one action started, and the wait for its end.

import type { Dialog } from "@wire/acting";
import { clearTimer, setTimer } from "../core/native";
import { turn } from "../core/turns";

const QUIET_TURNS = 2;
/** A page that never stops posting messages or changing gets this many turns. */
const MAX_TURNS = 200;

export interface Job {
  label: string;
  kind: "request" | "timer" | "navigation" | "other";
  /** Not waited for, only listed. */
  deferred?: boolean;
}

export class Work {
  readonly jobs = new Set<Job>();
  readonly dialogs: Dialog[] = [];
  readonly notes = new Set<string>();
  /** The delay of each timer that has fired, by its callback and by its call stack. */
  readonly firedTimers = new Map<unknown, number>();
  /** Requests that the page was making of its own accord, by label. */
  readonly polls = new Set<string>();
  /** The hub's message, which stays `window.event` until the action's first turn. */
  readonly command = window.event;
  navigated = false;
  leaving = false;
  ended = false;
  private stirred = false;
  private asleep = false;
  private wake = (): void => {};

  constructor(readonly acceptsDialogs: boolean) {}

  get pending(): Job[] {
    return [...this.jobs].filter((job) => !job.deferred);
  }

  /** Whether code of unknown origin may be the action's doing. A response's callbacks run before its request ends. */
  get attentive(): boolean {
    return !this.ended && (!this.asleep || this.pending.some((job) => job.kind !== "timer"));
  }

  /** Returns the function that ends the job. */
  begin(job: Job): () => void {
    this.jobs.add(job);
    return () => {
      if (this.jobs.delete(job)) this.rouse();
    };
  }

  /** Marks this turn as not quiet. */
  stir(): void {
    this.stirred = true;
  }

  rouse(): void {
    this.asleep = false;
    this.stir();
    this.wake();
  }

  get done(): boolean {
    return this.ended || this.leaving || this.pending.length === 0;
  }

  async quiet(): Promise<void> {
    for (let calm = 0, turns = 0; calm < QUIET_TURNS && turns < MAX_TURNS && !this.leaving; turns++) {
      this.stirred = false;
      await new Promise<void>((resolve) => {
        // A document that is being left may never get another turn.
        this.wake = () => this.leaving && resolve();
        turn().then(resolve);
      });
      calm = this.stirred ? 0 : calm + 1;
    }
  }

  /** To be called in a quiet moment. */
  async settled(isOverdue = (): boolean => false): Promise<void> {
    while (!this.done && !isOverdue()) {
      this.asleep = true;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      await this.quiet();
    }
  }

  /** For a step that cannot go on until its input has had its effect. What has not ended by then stays pending. */
  async settledWithin(milliseconds: number): Promise<void> {
    let isOverdue = false;
    const timer = setTimer(() => {
      isOverdue = true;
      this.rouse();
    }, milliseconds);
    await this.settled(() => isOverdue);
    clearTimer(timer);
  }
}
