// Timers, animation frames and idle callbacks.

import type { Realm } from "../../core/native";
import { throttledStack } from "../../core/stack";
import { after, wrap } from "../../core/wrap";
import { type Callback, currentWork, isRepeating, liveCause, precededBy, runAs } from "../causes";
import type { Outlook, Work } from "../work";

const SHORT_MS = 500;
/** Apps put off their start by about this much. */
const SHORT_IN_A_LOAD_MS = 1000;
const SLOW_MS = 2000;
/** A timer beyond this, such as a cache's expiry, is not even worth a mention. */
const FAR_OFF_MS = 30_000;

const NAMES = {
  setTimeout: "a timer",
  setInterval: "a timer",
  requestAnimationFrame: "an animation frame",
  requestIdleCallback: "an idle callback",
};
type Scheduler = keyof typeof NAMES;

const pagesOwn = precededBy(() => currentWork() && runAs({}));
const schedulingStack = throttledStack();

/** A poll or an animation comes back with the same delay; a debounce comes back only for the rest of its time. */
function isRescheduled(work: Work, sites: unknown[], delay: number): boolean {
  return sites.some((site) => delay * 2 >= (work.firedTimers.get(site) ?? Infinity));
}

function outlookOf(work: Work, delay: number, repeats: boolean): Outlook {
  if (repeats) return "background";
  if (document.hidden || delay > SLOW_MS) return "distant";
  return delay <= (work.isLoad ? SHORT_IN_A_LOAD_MS : SHORT_MS) ? "ends" : "slow";
}

function watchScheduler(realm: Realm, name: Scheduler, endings: Map<unknown, () => void>): void {
  wrap(realm, name, (proceed, _, args) => {
    const [callback, asked] = args;
    if (typeof callback !== "function") return proceed();
    const schedule = (handler: ProxyHandler<Callback>): unknown => {
      args[0] = new Proxy(callback as Callback, handler);
      return proceed();
    };
    const work = liveCause(realm);
    if (!work) return schedule(pagesOwn);
    const delay = Math.max(0, /^(number|string)$/.test(typeof asked) ? Number(asked) || 0 : 0);
    if (delay > FAR_OFF_MS) return schedule(pagesOwn);

    const stack = isRepeating() ? undefined : schedulingStack();
    const sites = [callback, stack ?? callback];
    const repeats = name === "setInterval" || isRepeating() || isRescheduled(work, sites, delay);
    const time = name.startsWith("set") ? ` of ${Math.round(delay)} ms` : "";
    const label = `${NAMES[name]}${time}${repeats ? " that repeats" : ""}`;
    const endJob = work.begin({ label, kind: "timer", outlook: outlookOf(work, delay, repeats) });
    const end = (): void => {
      endings.delete(id);
      endJob();
    };
    const id = schedule(
      precededBy(() => {
        for (const site of sites) work.firedTimers.set(site, delay);
        // A hidden tab holds a short timer back until after the reply, and its dialogs must still be answered.
        const isTheActions = !work.ended || (!repeats && delay <= SHORT_MS);
        if (isTheActions) runAs({ work, repeats });
        else if (currentWork()) runAs({});
        if (name !== "setInterval" || work.ended) end();
      }),
    );
    endings.set(id, end);
    return id;
  });
}

/** Each group shares its ids. */
const GROUPS: [schedulers: Scheduler[], cancellers: (keyof Realm)[]][] = [
  [
    ["setTimeout", "setInterval"],
    ["clearTimeout", "clearInterval"],
  ],
  [["requestAnimationFrame"], ["cancelAnimationFrame"]],
  [["requestIdleCallback"], ["cancelIdleCallback"]],
];

export function watchTimers(realm: Realm): void {
  for (const [schedulers, cancellers] of GROUPS) {
    const endings = new Map<unknown, () => void>();
    for (const name of schedulers) watchScheduler(realm, name, endings);
    for (const name of cancellers) after(realm, name, (_, [id]) => endings.get(id)?.());
  }
  if (realm === window) document.addEventListener("visibilitychange", stopWaitingWhenHidden);
}

function stopWaitingWhenHidden(): void {
  const work = currentWork();
  if (!document.hidden || !work) return;
  for (const job of work.pending) if (job.kind === "timer" || job.kind === "animation") job.outlook = "distant";
  work.resume();
}
