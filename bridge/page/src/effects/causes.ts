// Tells the work that an action started from what the page does by itself. Browsers keep no such record, so scheduled
// callbacks say whose they are, and other code counts as the action's while the action waits for something.

import type { Realm } from "../core/native";
import { microtasks } from "../core/turns";
import type { Job, Work } from "./work";

const USER_INPUT = /^(pointer|mouse|key|touch|click|dblclick)/;

export type Callback = (...args: unknown[]) => unknown;

/** Whose the running code is. It has no work if it is the page's own. */
interface Owner {
  work?: Work;
  /** It belongs to a loop that the action began. */
  repeats?: boolean;
}

let current: Work | undefined;
/** Of the scheduled callback that is running, and of its microtasks. */
let running: Owner | undefined;

export function setCurrentWork(work: Work | undefined): void {
  current = work;
}

export function currentWork(): Work | undefined {
  return current;
}

/** The action that caused the code now running. It may have ended, if this is one of its timers. */
export function cause(realm: Realm = window): Work | undefined {
  if (running) return running.work;
  if (!current?.claimsUnknownCode) return undefined;
  const event = realm.event;
  if (!event?.isTrusted || event === current.command || current.correspondents.has(event.target)) return current;
  // Only sockets and event sources have the constant, and only workers the method.
  const source = event.target ?? {};
  return USER_INPUT.test(event.type) || "OPEN" in source || "terminate" in source ? undefined : current;
}

/** As `cause`, but only an action that is still watched. */
export function liveCause(realm: Realm = window): Work | undefined {
  const work = cause(realm);
  return work?.ended ? undefined : work;
}

/** Whether the running code is only taken for the action's, since nothing says whose it is. */
export function isCauseGuessed(): boolean {
  return !running && !window.event;
}

/** Whether the running code belongs to a loop that the action began, or to a later message than the answer. */
export function isRepeating(): boolean {
  return running ? running.repeats === true : current?.correspondents.get(window.event?.target) === true;
}

/** Adds a job to the action that caused the running code, if one did. Returns the function that ends it. */
export function beginJob(job: Job, realm: Realm = window): (() => void) | undefined {
  return liveCause(realm)?.begin(isRepeating() ? { ...job, outlook: "background" } : job);
}

/** As `beginJob`, for a job that ends with one of an object's events. */
export function beginJobUntil(job: Job, target: EventTarget, types: string[], realm: Realm = window): void {
  const end = beginJob(job, realm);
  if (end) for (const type of types) target.addEventListener(type, end, { once: true });
}

/** Says whose the running code is, until its microtasks have run. */
export function runAs(owner: Owner): void {
  running = owner;
  void (async () => {
    await microtasks();
    if (running === owner) running = undefined;
  })();
}

/** Runs `before` ahead of each call. Looking up the trap does it, so the callback's stack gains no frame. */
export function precededBy(before: () => void): ProxyHandler<Callback> {
  return {
    get apply() {
      before();
      return undefined;
    },
  };
}

/** A URL as a job's label gives it. */
export function shortUrl(url: string): string {
  return url.replace(`${location.origin}/`, "/").slice(0, 1000);
}
