// Acts on the page as a user would, and tells what came of it.

import type { Navigate, Perform, Performed, Target, Watch } from "@wire/acting";
import type { CommandContext, Handlers } from "../core/feature";
import { send } from "../core/link";
import { now } from "../core/native";
import { flush } from "../core/outbox";
import { presence } from "../core/presence";
import { idOf } from "../dom/describe";
import { findOne } from "../dom/find";
import { focusedElement } from "../dom/tree";
import { adoptRequests } from "../effects/causes";
import { go } from "../effects/navigation";
import { holds, waitFor } from "../effects/wait";
import { loadInspectors } from "../frameworks/inspectors";
import { Refused } from "../input/actionability";
import { realmOf } from "../input/events";
import { watchPointerCapture } from "../input/pointer";
import { giveInput, prepareInput } from "../input/steps";
import { explainRefusal } from "../source/blame";
import { IS_FIREFOX, latestAction, prepare } from "./action";
import { install } from "./install";

async function perform(step: Perform, { id, expires }: CommandContext): Promise<Performed> {
  await loadInspectors();
  await prepareInput(step);
  if (now() >= expires) throw new Error("The page took too long to start the action. Try again.");
  const action = prepare(step.watch);
  const { work, changes, state } = action;
  let refused: Element | undefined;
  let target: Target | undefined;
  // Firefox closes a page's sockets as a navigation starts, in the middle of the click.
  const answerEarly = (): void => {
    // The field cannot be read back by then, so all but a select's choice counts as a secret.
    const field = { value: step.value ?? "", secret: target?.tag !== "select", outcome: "kept" as const };
    const value: Performed = {
      target,
      field: step.action === "fill" ? field : undefined,
      effects: action.collectNow(),
    };
    flush();
    send({ type: "result", commandId: id, ok: true, value });
  };
  if (IS_FIREFOX) addEventListener("beforeunload", answerEarly);
  const performed = await action.run(async () => {
    const element = step.selector === null ? (focusedElement() ?? document.documentElement) : findOne(step.selector);
    // A frame with no script of its own gets its dialogs answered too.
    install(realmOf(element));
    watchPointerCapture(realmOf(element));
    target = { tag: element.localName, id: idOf(element) || null };
    await state.include(element);
    const written = await giveInput({ ...step, element, work, changes }).catch((error) => {
      if (error instanceof Refused) refused = element;
      throw error;
    });
    await work.quiet();
    if (written) changes.accept(written[0]);
    return { target, field: written?.[1]() };
  });
  removeEventListener("beforeunload", answerEarly);
  if (performed.refusal && refused) performed.refusal.explanation = await explainRefusal(refused);
  return performed;
}

function navigate({ to, watch }: Navigate): Promise<Performed> {
  const action = prepare(watch);
  return action.run(async () => {
    go(to);
    await action.work.quiet();
    return {};
  });
}

/** Follows a navigation into this document, until it has loaded and its first requests have ended. */
function watchLoad(watch: Watch): Promise<Performed> {
  const action = prepare(watch);
  const { work } = action;
  return action.run(async () => {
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

export const actingCommands: Partial<Handlers> = {
  perform,
  navigate,
  watch_load: watchLoad,
  collect_when_settled: () => latestAction().collectWhenSettled(),
  collect_now: () => latestAction().collectNow(),
  check_for: holds,
  wait_for: (condition, { expires }) => waitFor(condition, expires),
};
