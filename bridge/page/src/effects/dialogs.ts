// Answers the dialogs that an action raises. An open one would stop the page, and Tabwire's script with it.

import type { Realm } from "../core/native";
import { emit } from "../core/outbox";
import { wrap } from "../core/wrap";
import { clip } from "../dom/text";
import { cause, currentWork } from "./causes";

const MAX_DIALOGS = 10;

export function watchDialogs(realm: Realm): void {
  for (const kind of ["alert", "confirm", "prompt", "print"] as const) {
    wrap(realm, kind, (show, _, args) => {
      const work = cause(realm);
      if (!work) return show();
      const accepted = work.acceptsDialogs;
      const message = clip(String(args[0] ?? ""), 1000);
      if (work.dialogs.length < MAX_DIALOGS) work.dialogs.push({ kind, message, accepted });
      else work.notes.add("further dialogs were answered alike; get_timeline has them");
      // The reply may have gone already, if a hidden tab held the action's timer back.
      emit({ type: "dialog", kind, message, accepted });
      if (kind === "confirm") return accepted;
      if (kind === "prompt") return accepted ? String(args[1] ?? "") : null;
      return undefined;
    });
  }
  realm.addEventListener("beforeunload", acceptLeaving, true);
}

/** A prompt to leave the page can be spared, which accepts it. No script can dismiss one. */
function acceptLeaving(event: BeforeUnloadEvent): void {
  const work = currentWork();
  if (!work?.acceptsDialogs) return;
  const asked = (): void => {
    if (work.dialogs.at(-1)?.kind !== "beforeunload") {
      work.dialogs.push({ kind: "beforeunload", message: "", accepted: true });
    }
  };
  Object.defineProperties(event, { preventDefault: { value: asked }, returnValue: { get: () => "", set: asked } });
  const handler = window.onbeforeunload;
  if (!handler) return;
  window.onbeforeunload = () => {
    window.onbeforeunload = handler;
    if ((handler.call(window, event) ?? null) !== null) asked();
  };
}
