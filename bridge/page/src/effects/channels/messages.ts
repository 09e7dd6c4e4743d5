// Messages that may get an answer: on sockets, to workers and on broadcast channels.

import { onConnection } from "../../capture/connections";
import type { Realm } from "../../core/native";
import { turn } from "../../core/turns";
import { after } from "../../core/wrap";
import { beginJobUntil, cause, isRepeating, liveCause, shortUrl } from "../causes";
import { prototypeOf } from "../patches";
import type { Outlook } from "../work";

const ENDINGS = ["message", "error", "close"];

/** What to call each of the app's sockets and workers. A dev server's socket is not among them. */
const names = new WeakMap<object, string>();
/** The latest message that an action sent to each. */
const latestSends = new WeakMap<object, object>();

function expectAnswer(from: EventTarget, name = names.get(from), outlook: Outlook = "uncertain"): void {
  const work = name && liveCause();
  if (!work || isRepeating()) return;
  const job = { label: `a message from ${name}`, outlook };
  const end = work.begin(job);
  latestSends.set(from, job);
  work.correspondents.set(from, false);
  const answered = async ({ type }: Event): Promise<void> => {
    for (const ending of ENDINGS) from.removeEventListener(ending, answered);
    // It may have been a mere acknowledgement.
    if (type === "message") work.begin({ label: "", outlook: "background" });
    end();
    await turn();
    // The app's listeners have run by now, and may have sent again.
    if (latestSends.get(from) === job) work.correspondents.set(from, true);
  };
  for (const ending of ENDINGS) from.addEventListener(ending, answered);
}

export function watchConnections(): void {
  onConnection(({ kind, url, target }) => {
    const source = "port" in target ? target.port : target;
    const name = `the ${kind === "websocket" ? "socket" : kind === "worker" ? kind : "event stream"} ${shortUrl(url)}`;
    names.set(source, name);
    if (kind === "websocket") beginJobUntil({ label: `the opening of ${name}` }, source, ["open", "close"]);
    // Many say nothing until they are asked, and an event stream may name its events.
    expectAnswer(source, name, "background");
  });
}

export function watchMessages(realm: Realm): void {
  after(realm.WebSocket.prototype, "send", (socket) => expectAnswer(socket));
  after(realm.Worker.prototype, "postMessage", (worker) => expectAnswer(worker));
  after(realm.MessagePort.prototype, "postMessage", (port) => {
    // React renders a long update in slices, with a message between each and the next.
    cause(realm)?.noteActivity();
    expectAnswer(port);
  });
  // These are mostly notifications.
  after(realm.BroadcastChannel.prototype, "postMessage", (channel) => {
    expectAnswer(channel, `the broadcast channel ${channel.name.slice(0, 100)}`, "background");
  });
  after(prototypeOf(realm, "ServiceWorker"), "postMessage", () => {
    expectAnswer(realm.navigator.serviceWorker, "the service worker", "background");
  });
}
