// Acts on the page as a user would, and tells what came of it.

import type { Condition, Effects, Navigate, Perform, Performed, Target, Watch } from "@wire/acting";
import type { CommandContext, Feature } from "../core/feature";
import { send } from "../core/link";
import { clearTimer, now, quietly, type Realm, setTimer } from "../core/native";
import { flush } from "../core/outbox";
import { presence } from "../core/presence";
import { idOf, selectorOf } from "../dom/describe";
import { findOne } from "../dom/find";
import { focusedElement } from "../dom/tree";
import { adoptRequests, deferTimersWhenHidden, track, watchCallbacks, watchRequests } from "../effects/causes";
import { ChangeWatch } from "../effects/changes";
import { watchDialogs } from "../effects/dialogs";
import { go, watchNavigation } from "../effects/navigation";
import { holds, waitFor } from "../effects/wait";
import { Work } from "../effects/work";
import { realmOf } from "../input/events";
import { watchFocus } from "../input/focus-events";
import { watchPointerCapture } from "../input/pointer";
import { Refused } from "../input/reach";
import { prepare, runStep } from "../input/steps";
import { explainRefusal } from "../source/blame";
import { type StateWatch, watchState } from "../source/state";

/** How long past its timeout an action is watched, should the hub never conclude it. */
const GRACE_MS = 5000;
const MAX_LISTED = 20;
const IS_FIREFOX = "mozInnerScreenX" in window;

/** Keyed by a constructor, since a frame's window object stays the same from one document to the next. */
const watched = new WeakSet<object>();
let latest: { settled: Promise<Effects>; conclude(): Effects } | undefined;

function install(realm: Realm): void {
  if (watched.has(realm.Element)) return;
  watched.add(realm.Element);
  for (const watch of [watchCallbacks, watchDialogs, watchFocus, watchNavigation, watchPointerCapture]) watch(realm);
  if (realm !== window) return;
  watchRequests();
  deferTimersWhenHidden();
}

/**
 * Runs an action, and answers as soon as the page is quiet: with its effects too, unless work is pending.
 * `answerEarly` is for Firefox, which closes a page's sockets as a navigation starts, in the middle of the click.
 */
async function watching(
  { timeout, acceptDialogs }: Watch,
  answerEarly: ((effects: Effects) => void) | undefined,
  act: (work: Work, changes: ChangeWatch, state: StateWatch) => Promise<Performed>,
): Promise<Performed> {
  latest?.conclude();
  const work = new Work(acceptDialogs);
  const changes = new ChangeWatch(() => work.stir());
  const state = watchState();
  const [url, title] = [location.href, document.title];
  let effects: Effects | undefined;
  let abandon: number | undefined;
  const conclude = (): Effects => {
    if (effects) return effects;
    const labels = (deferred: boolean): string[] =>
      [...work.jobs].flatMap((job) => (!!job.deferred === deferred ? job.label : [])).slice(0, MAX_LISTED);
    const present = presence();
    work.ended = true;
    work.rouse();
    track(undefined);
    clearTimer(abandon);
    state.stop();
    effects = {
      ...changes.finish(),
      dialogs: work.dialogs,
      notes: [...work.notes].slice(0, MAX_LISTED),
      pending: labels(false),
      deferred: labels(true),
      url: location.href === url ? undefined : present.url,
      title: document.title === title ? undefined : present.title,
      state: quietly(state.report),
      leaving: work.leaving ? (present.leaving ?? "") : undefined,
      announcesLate: !IS_FIREFOX && !("navigation" in window),
    };
    return effects;
  };

  const lastChance = (): void => answerEarly?.(conclude());
  if (IS_FIREFOX) addEventListener("beforeunload", lastChance);
  track(work);
  const performed = await act(work, changes, state).catch(
    (error: Refused): Performed => ({
      refusal: { reason: error.message, cover: error.cover && selectorOf(error.cover) },
    }),
  );
  removeEventListener("beforeunload", lastChance);
  if (work.done || performed.refusal || timeout === 0) return { ...performed, effects: conclude() };
  abandon = setTimer(conclude, timeout + GRACE_MS);
  latest = { settled: work.settled().then(conclude), conclude };
  return performed;
}

async function perform(step: Perform, { id, expires }: CommandContext): Promise<Performed> {
  await prepare(step);
  if (now() >= expires) throw new Error("The page took too long to start the action. Try again.");
  let refused: Element | undefined;
  let target: Target | undefined;
  const answerEarly = (effects: Effects): void => {
    // The field cannot be read back by then, so all but a select's choice counts as a secret.
    const field = { value: step.value ?? "", secret: target?.tag !== "select", kept: true };
    const value: Performed = { target, field: step.action === "fill" ? field : undefined, effects };
    flush();
    send({ type: "result", commandId: id, ok: true, value });
  };
  const performed = await watching(step.watch, answerEarly, async (work, changes, state) => {
    const element = step.selector === null ? (focusedElement() ?? document.documentElement) : findOne(step.selector);
    // A frame with no script of its own gets its dialogs answered too.
    install(realmOf(element));
    target = { tag: element.localName, id: idOf(element) || null };
    await state.include(element);
    const written = await runStep({ ...step, element, work, changes }).catch((error) => {
      if (error instanceof Refused) refused = element;
      throw error;
    });
    await work.quiet();
    if (written) changes.accept(written[0]);
    return { target, field: written?.[1]() };
  });
  if (performed.refusal && refused) performed.refusal.explanation = await explainRefusal(refused);
  return performed;
}

function navigate({ to, watch }: Navigate): Promise<Performed> {
  return watching(watch, undefined, async (work) => {
    go(to);
    await work.quiet();
    return {};
  });
}

/** Follows a navigation into this document, until it has loaded and its first requests have ended. */
function arrive(watch: Watch): Promise<Performed> {
  return watching(watch, undefined, async (work) => {
    // A page that redirects as it loads may have set off before it connected.
    work.leaving = presence().leaving !== null;
    adoptRequests(work);
    if (document.readyState !== "complete") {
      addEventListener("load", work.begin({ label: "the page's load event", kind: "other" }), { once: true });
    }
    await work.quiet();
    return {};
  });
}

export const acting: Feature = {
  install,
  commands: {
    perform,
    navigate,
    arrive,
    settle: () => latest?.settled,
    conclude: () => latest?.conclude(),
    check_for: holds,
    wait_for: (condition: Condition, { expires }) => waitFor(condition, expires),
  },
};
