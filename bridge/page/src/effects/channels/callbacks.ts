// Browser APIs that answer with an event or a callback. Those that return a promise are followed by promises.ts.

import { isObject, peek } from "../../core/inspect";
import type { Realm } from "../../core/native";
import { after, wrap } from "../../core/wrap";
import { beginJob, beginJobUntil, type Callback, isRepeating, liveCause, precededBy, runAs } from "../causes";
import { prototypeOf } from "../patches";
import type { Job } from "../work";

/** Methods whose first arguments are callbacks, of which one is called. */
const WITH_CALLBACKS: [className: string, method: string, job: Job][] = [
  ["Document", "startViewTransition", { label: "a view transition" }],
  ["HTMLCanvasElement", "toBlob", { label: "canvas.toBlob()" }],
  ["Geolocation", "getCurrentPosition", { label: "the user's position", outlook: "uncertain" }],
  // A task can be delayed or aborted.
  ["Scheduler", "postTask", { label: "a scheduled task", outlook: "uncertain" }],
];

function followCallbacks(realm: Realm, job: Job, proceed: () => unknown, args: unknown[]): unknown {
  const work = liveCause(realm);
  if (!work) return proceed();
  const repeats = isRepeating();
  let end: (() => void) | undefined;
  const handler = precededBy(() => {
    runAs({ work, repeats });
    end?.();
  });
  let hasCallback = false;
  const follow = (value: unknown): unknown => {
    if (typeof value !== "function") return value;
    hasCallback = true;
    return new Proxy(value as Callback, handler);
  };
  for (const [index, argument] of args.entries()) {
    // A view transition also takes its callback in options.
    const update = isObject(argument) && peek(argument, "update");
    args[index] = update ? Object.create(argument as object, { update: { value: follow(update) } }) : follow(argument);
  }
  const result = proceed();
  if (hasCallback) end = beginJob({ ...job }, realm);
  return result;
}

export function watchCallbacks(realm: Realm): void {
  for (const [className, method, job] of WITH_CALLBACKS) {
    wrap(prototypeOf(realm, className), method, (proceed, _, args) => followCallbacks(realm, job, proceed, args));
  }
  const until = (label: string, target: unknown, types: string[]): void =>
    beginJobUntil({ label }, target as EventTarget, types, realm);
  for (const form of ["ArrayBuffer", "BinaryString", "DataURL", "Text"] as const) {
    after(realm.FileReader.prototype, `readAs${form}`, (reader) => until("a FileReader", reader, ["loadend"]));
  }
  for (const name of ["open", "deleteDatabase"]) {
    after(prototypeOf(realm, "IDBFactory"), name, (_, __, request) =>
      until("IndexedDB", request, ["success", "error"]),
    );
  }
  after(prototypeOf(realm, "IDBDatabase"), "transaction", (_, __, transaction) => {
    until("IndexedDB", transaction, ["complete", "abort"]);
  });
  after(realm.Element.prototype, "animate", (_, __, animation) => {
    if (!isRepeating()) liveCause(realm)?.animations.add(animation as Animation);
  });
}
