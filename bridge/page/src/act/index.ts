// Acts on the page as a user would, and tells what came of it.

import type { Navigate, Perform, Performed, Refusal, Target, Watch } from "@wire/acting";
import type { CommandContext, Handlers } from "../core/feature";
import { send } from "../core/link";
import { now, type Realm } from "../core/native";
import { flush } from "../core/outbox";
import { presence } from "../core/presence";
import { idOf, selectorOf } from "../dom/describe";
import { findOne } from "../dom/find";
import { isSecretField } from "../dom/secrets";
import { focusedElement } from "../dom/tree";
import { watchBrowserEffects } from "../effects/browser-effects";
import { watchCallbacks } from "../effects/channels/callbacks";
import { go, watchNavigation, watchScriptedLinks } from "../effects/navigation";
import { holds, waitFor, waitForHydration } from "../effects/wait";
import { loadInspectors } from "../frameworks/inspectors";
import { Refused } from "../input/actionability";
import { realmOf } from "../input/events";
import { watchFocus } from "../input/focus-events";
import { watchPointerCapture } from "../input/pointer";
import { giveInput, prepareInput } from "../input/steps";
import { explainRefusal } from "../source/blame";
import { IS_FIREFOX, latestAction, prepare } from "./action";
import { install, installOnce } from "./install";

/** A page that no agent acts on is spared these. */
const HOOKS = [
  watchBrowserEffects,
  watchCallbacks,
  watchFocus,
  watchNavigation,
  watchPointerCapture,
  watchScriptedLinks,
];

function installHooks(realm: Realm): void {
  install(realm);
  installOnce(realm, HOOKS);
}

function refusalOf({ message, cover }: Refused): Refusal {
  return { reason: message, cover: cover && selectorOf(cover) };
}

async function perform(step: Perform, { id, session, expires }: CommandContext): Promise<Performed> {
  await prepareInput(step);
  await loadInspectors();
  const unhydrated = await waitForHydration(step.action === "wait" ? 0 : step.watch.timeout);
  if (now() >= expires) throw new Error("The page took too long to start the action. Try again.");
  installHooks(window);
  const action = prepare(step.watch, session);
  const { work, changes, settling } = action;
  if (unhydrated) work.notes.add(`${unhydrated} had not hydrated the page, which may have ignored this input`);
  let element: Element | undefined;
  let target: Target | undefined;

  // Firefox closes a page's sockets as a navigation starts, in the middle of the input.
  const answerEarly = (): void => {
    const field = { value: step.value ?? "", secret: !element || isSecretField(element), outcome: "kept" as const };
    const value: Performed = {
      target,
      field: step.action === "fill" ? field : undefined,
      effects: action.collectNow(),
    };
    flush();
    send({ type: "result", commandId: id, ok: true, value });
  };
  if (IS_FIREFOX) addEventListener("beforeunload", answerEarly);
  try {
    element = step.selector === null ? (focusedElement() ?? document.documentElement) : findOne(step.selector);
    // A frame with no script of its own gets its dialogs answered too.
    installHooks(realmOf(element));
    target = { tag: element.localName, id: idOf(element) || null };
    await action.state.include(element);
    const written = await giveInput({ ...step, element, work, changes });
    await work.quiet();
    if (written) changes.accept(written[0]);
    settling.hasOwnResult = written !== undefined || step.action === "scroll" || step.action === "wait";
    return { target, field: written?.[1](), effects: await action.collectIfSettled() };
  } catch (error) {
    const refusal = refusalOf(error as Refused);
    const effects = action.collectNow();
    if (error instanceof Refused && element) refusal.explanation = await explainRefusal(element);
    return { refusal, effects };
  } finally {
    removeEventListener("beforeunload", answerEarly);
  }
}

async function navigate({ to, watch: options }: Navigate, { session }: CommandContext): Promise<Performed> {
  installHooks(window);
  const action = prepare(options, session);
  try {
    go(to);
  } catch (error) {
    return { refusal: refusalOf(error as Refused), effects: action.collectNow() };
  }
  await action.work.quiet();
  return { effects: await action.collectIfSettled() };
}

/** Follows a navigation into this document, until its app is interactive and its first requests have ended. */
async function watchLoad(options: Watch, { session }: CommandContext): Promise<Performed> {
  installHooks(window);
  const action = prepare(options, session, "load");
  // A page that redirects as it loads may have set off before it connected.
  action.work.leaving ||= presence().leaving !== null;
  await action.work.quiet();
  return { effects: await action.collectIfSettled() };
}

export const actingCommands: Partial<Handlers> = {
  perform,
  navigate,
  watch_load: watchLoad,
  collect_when_settled: () => latestAction().collectWhenSettled(),
  collect_now: () => latestAction().collectNow(),
  check_for: holds,
  wait_for: (condition, { expires }) => waitFor(condition, expires),
};
