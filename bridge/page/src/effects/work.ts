// The work that one action started, and the wait for its end.

import type { Dialog } from "@wire/acting";
import { clearTimer, now, setTimer } from "../core/native";
import { turn } from "../core/turns";

const QUIET_TURNS = 2;
/** A page that never stops posting messages or changing gets this many turns. */
const MAX_TURNS = 200;

/** How long a job is waited for depends on this: see settling.ts. */
export type Outlook =
  /** It ends by itself, as a request does. */
  | "ends"
  /** It may never end, as the wait for an answer on a socket may not. */
  | "uncertain"
  /** It ends, but later than is worth waiting once the page shows a result. */
  | "slow"
  /** It may go on for as long as the page does, as a poll or an animation does. */
  | "background"
  /** It will not end during the action. */
  | "distant";

export interface Job {
  /** Empty for a job that is not worth naming. */
  label: string;
  /** "ends" unless given. */
  outlook?: Outlook;
  /** A "timer" is also an animation frame or an idle callback. */
  kind?: "timer" | "animation" | "navigation" | "promise";
}

export class Work {
  readonly jobs = new Set<Job>();
  readonly dialogs: Dialog[] = [];
  readonly notes = new Set<string>();
  /** What the action asked of the browser outside the page, such as a download. */
  readonly browserEffects = new Set<string>();
  /** The delay of each timer that has fired, by its callback and by its call stack. */
  readonly firedTimers = new Map<unknown, number>();
  /** Requests that the page repeats, by label. */
  readonly polls = new Set<string>();
  /** The sockets and workers that the action wrote to, and whether each has answered. */
  readonly correspondents = new Map<unknown, boolean>();
  /** Those that the action's code made with `animate()`. */
  readonly animations = new Set<Animation>();
  /** The hub's message, which stays `window.event` until the action's first turn. */
  readonly command = window.event;
  readonly beganAt = now();
  /** When the input or a job last ended, other than a job in the background. */
  progressAt = now();
  navigated = false;
  leaving = false;
  ended = false;
  /** Whether the last wait for quiet gave up. */
  isRestless = false;
  private hadActivity = false;
  private waitsOnlyForTimers = false;
  private wake = (): void => {};

  constructor(
    readonly acceptsDialogs: boolean,
    /** Whether this is the loading of a document, and not an input. */
    readonly isLoad = false,
  ) {}

  /** The jobs that are sure to end. */
  get pending(): Job[] {
    return [...this.jobs].filter(({ outlook = "ends" }) => outlook === "ends");
  }

  /** Whether code of unknown origin may be the action's. Timers say whose they are, and other callbacks do not. */
  get claimsUnknownCode(): boolean {
    return !this.ended && !this.waitsOnlyForTimers;
  }

  get done(): boolean {
    return this.ended || this.leaving || this.pending.length === 0;
  }

  /** Returns the function that ends the job. */
  begin(job: Job): () => void {
    this.jobs.add(job);
    if (job.kind !== "timer") this.waitsOnlyForTimers = false;
    return () => {
      if (!this.jobs.delete(job)) return;
      if (job.outlook !== "background") this.progressAt = now();
      this.resume();
    };
  }

  /** Marks this turn as not quiet. */
  noteActivity(): void {
    this.hadActivity = true;
  }

  /** Ends a `waitForEvent`. */
  resume(): void {
    this.waitsOnlyForTimers = false;
    this.noteActivity();
    this.wake();
  }

  async quiet(): Promise<void> {
    let quietTurns = 0;
    for (let turns = 0; quietTurns < QUIET_TURNS && turns < MAX_TURNS && !this.leaving; turns++) {
      this.hadActivity = false;
      await new Promise<void>((resolve) => {
        // A document that is being left may never get another turn.
        this.wake = () => this.leaving && resolve();
        turn().then(resolve);
      });
      quietTurns = this.hadActivity ? 0 : quietTurns + 1;
    }
    this.isRestless = quietTurns < QUIET_TURNS && !this.leaving;
  }

  /** Waits until a job ends or the time is up, and then until the page is quiet. To be called in a quiet moment. */
  async waitForEvent(milliseconds: number): Promise<void> {
    if (this.ended || this.leaving) return;
    this.waitsOnlyForTimers = !this.isLoad && this.pending.length > 0 && [...this.jobs].every(isTimer);
    let timer: number | undefined;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      if (milliseconds < Infinity) timer = setTimer(() => this.resume(), milliseconds);
    });
    clearTimer(timer);
    await this.quiet();
  }

  /** For a step that cannot go on until its input has had its effect. What has not ended by then stays pending. */
  async settledWithin(milliseconds: number): Promise<void> {
    const deadline = now() + milliseconds;
    while (!this.done && now() < deadline) await this.waitForEvent(deadline - now());
  }
}

function isTimer({ kind }: Job): boolean {
  return kind === "timer";
}
