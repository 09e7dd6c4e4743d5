// Tells the work that an action started from what the page does of its own accord. Browsers keep no such record, so
// timer callbacks announce whose they are, and whatever else runs while an action is attentive counts as its own.

import { onRequest } from "../capture/requests";
import type { Realm } from "../core/native";
import { microtasks } from "../core/turns";
import { after, wrap } from "../core/wrap";
import type { Work } from "./work";

const LONGEST_TIMER_MS = 500;
/** A timer beyond this, such as a cache's expiry, is not even worth a mention. */
const FAR_OFF_MS = 30_000;
const USER_INPUT = /^(pointer|mouse|key|touch|click|dblclick)/;

type Callback = (...args: unknown[]) => unknown;

let current: Work | undefined;
/** The timer or frame callback that is running, with its microtasks. It has no work if it is the page's own. */
let running: { work?: Work } | undefined;
const requestsInFlight = new Map<Promise<void>, string>();

export function track(work: Work | undefined): void {
  current = work;
  for (const label of requestsInFlight.values()) work?.polls.add(label);
}

export function currentWork(): Work | undefined {
  return current;
}

/** The action that caused the code now running. It may have ended, if this is one of its timers. */
export function cause(realm: Realm = window): Work | undefined {
  if (running) return running.work;
  if (!current?.attentive) return undefined;
  const event = realm.event;
  if (event === current.command) return current;
  // Only sockets and event sources have this constant.
  const unrelated = event?.isTrusted && (USER_INPUT.test(event.type) || "OPEN" in (event.target ?? {}));
  return unrelated ? undefined : current;
}

function enter(work?: Work): void {
  const entered = { work };
  running = entered;
  microtasks().then(() => {
    if (running === entered) running = undefined;
  });
}

/** Runs `before` ahead of each call. Looking up the trap does it, so the callback's stack gains no frame. */
function announcing(before: () => void): ProxyHandler<Callback> {
  return {
    get apply() {
      before();
      return undefined;
    },
  };
}

const unrelatedCallback = announcing(() => current && enter());

/** A poll or an animation comes back with the same delay; a debounce comes back only for the rest of its time. */
function rearms(work: Work, sites: unknown[], delay: number): boolean {
  return sites.some((site) => delay * 2 >= (work.firedTimers.get(site) ?? Infinity));
}

function watchScheduler(realm: Realm, start: keyof Realm, cancels: (keyof Realm)[]): void {
  const endings = new Map<unknown, () => void>();
  wrap(realm, start, (proceed, _, args) => {
    const [callback, asked] = args;
    if (typeof callback !== "function") return proceed();
    const schedule = (announcer: ProxyHandler<Callback>): unknown => {
      args[0] = new Proxy(callback as Callback, announcer);
      return proceed();
    };
    const work = start !== "setInterval" && cause(realm);
    if (!work || work.ended) return schedule(unrelatedCallback);
    const delay = Math.max(0, /^(number|string)$/.test(typeof asked) ? Number(asked) || 0 : 0);
    const sites = [callback, new Error().stack];
    if (delay > FAR_OFF_MS || rearms(work, sites, delay)) return schedule(unrelatedCallback);

    const isTimer = start === "setTimeout";
    const isShort = delay <= LONGEST_TIMER_MS;
    const label = isTimer ? `a timer of ${Math.round(delay)} ms` : "an animation frame";
    const endJob = work.begin({ label, kind: "timer", deferred: !isTimer || !isShort || document.hidden });
    const end = (): void => {
      endings.delete(id);
      endJob();
    };
    const fired = announcing(() => {
      for (const site of sites) work.firedTimers.set(site, delay);
      enter(isShort ? work : undefined);
      end();
    });
    const id = schedule(fired);
    endings.set(id, end);
    return id;
  });
  for (const name of cancels) after(realm, name, (_, [id]) => endings.get(id)?.());
}

export function watchCallbacks(realm: Realm): void {
  watchScheduler(realm, "setTimeout", ["clearTimeout", "clearInterval"]);
  watchScheduler(realm, "setInterval", []);
  watchScheduler(realm, "requestAnimationFrame", ["cancelAnimationFrame"]);
  // React renders a long update in slices, with a message between each and the next.
  after(realm.MessagePort.prototype, "postMessage", () => cause(realm)?.stir());
  watchLookups(realm);
}

/** What HTTP clients ask the browser for on their way to a request: a cookie, a signature, a stored token. */
function watchLookups(realm: Realm): void {
  const begin = (): (() => void) | undefined => cause(realm)?.begin({ label: "a browser API", kind: "other" });
  for (const name of ["CookieStore", "SubtleCrypto"]) {
    const methods = (realm[name as "Object"]?.prototype ?? {}) as Record<string, unknown>;
    for (const method of ["get", "getAll", "digest", "importKey", "sign", "encrypt", "decrypt"]) {
      wrap(methods, method, (proceed) => {
        const answer = proceed() as Promise<unknown>;
        const end = begin();
        return end ? answer.finally(end) : answer;
      });
    }
  }
  after(realm.IDBDatabase?.prototype, "transaction", (_, __, transaction) => {
    const end = begin();
    if (end) for (const type of ["complete", "abort"]) (transaction as EventTarget).addEventListener(type, end);
  });
}

function awaitRequest(work: Work, label: string, settled: Promise<void>): void {
  settled.then(work.begin({ label, kind: "request" }));
}

/** For a new document, all of whose requests follow from the navigation. */
export function adoptRequests(work: Work): void {
  for (const [settled, label] of requestsInFlight) awaitRequest(work, label, settled);
}

export function watchRequests(): void {
  onRequest(({ method, url, settled }) => {
    const label = `${method} ${url.replace(`${location.origin}/`, "/").slice(0, 1000)}`;
    const work = cause();
    // A long poll asks again from a promise callback, where nothing else tells whose doing it is.
    const polls = !running && !window.event && [...(work?.polls ?? [])].some((poll) => samePath(poll, label));
    if (work && !work.ended && !polls) return awaitRequest(work, label, settled);
    current?.polls.add(label);
    requestsInFlight.set(settled, label);
    settled.then(() => requestsInFlight.delete(settled));
  });
}

function samePath(one: string, other: string): boolean {
  return one.split("?")[0] === other.split("?")[0];
}

export function deferTimersWhenHidden(): void {
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden || !current) return;
    for (const job of current.jobs) job.deferred ||= job.kind === "timer";
    current.rouse();
  });
}
