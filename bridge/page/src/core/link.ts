// The tab's one connection to the hub, across hub restarts, reloads and the back-forward cache.

import type { Command, HubMessage, Identity, PageMessage, Welcome } from "@wire/link";
import type { PanelUpdate } from "@wire/panel";
import { hubUrl } from "./address";
import { runCommand } from "./commands";
import { leaveHandoff, takeHandoff } from "./handoff";
import { clearTimer, NativeWebSocket, nativeFetch, now, parse, quietly, randomId, setTimer, stringify } from "./native";
import {
  acknowledge,
  adoptUndelivered,
  documentId,
  flush,
  type SealedBatch,
  sendThrough,
  takeUndelivered,
} from "./outbox";
import { continuePresence, presence, watchPresence } from "./presence";
import { askThrough, takeAnswer } from "./redacted-text";
import { withoutEntered } from "./undelivered";

const FIRST_RETRY_MS = 50;
/** A restarted hub waits a little longer than this for its tabs. */
const LONGEST_RETRY_MS = 3000;
/** Browsers refuse a beacon of more than 64 KiB. */
const BEACON_BYTES = 60_000;
const MAX_FRAME_BYTES = 8 << 20;

let tab = randomId(4);
let follows: string[] = [];
let socket: WebSocket | undefined;
let welcome: Welcome | undefined;
let wasWelcomed = false;
let sentPresence = "";
let retryMs = FIRST_RETRY_MS;
let retryTimer: number | undefined;
let pageShown = true;
let panelListener: ((update: PanelUpdate) => void) | undefined;
const welcomeListeners: ((welcome: Welcome | undefined) => void)[] = [];

/** Listens for each change of session; `undefined` means that the hub is gone. */
export function onWelcome(listener: (welcome: Welcome | undefined) => void): void {
  welcomeListeners.push(listener);
}

export function isWelcomed(): boolean {
  return welcome !== undefined;
}

export function onPanelUpdate(listener: typeof panelListener): void {
  panelListener = listener;
}

function setWelcome(next: Welcome | undefined): void {
  const first = !welcome;
  welcome = next;
  if (first || !next) sendThrough(next && sendFrame);
  for (const listener of welcomeListeners) quietly(() => listener(next));
}

function sendFrame(frame: string): void {
  if (socket?.readyState !== NativeWebSocket.OPEN) return;
  sendPresence();
  socket.send(frame);
}

/** Until a hub has welcomed the page, whatever holds the port gets the hello and nothing else. */
export function send(message: PageMessage): void {
  if (welcome || message.type === "hello") sendFrame(stringify(message));
}

function sendPresence(): void {
  if (!welcome || socket?.readyState !== NativeWebSocket.OPEN) return;
  const frame = stringify({ type: "presence", ...presence() } satisfies PageMessage);
  if (frame !== sentPresence) socket.send(frame);
  sentPresence = frame;
}

function identity(): Identity {
  const isFirstInTab = history.length === 1 && !document.referrer;
  return { tab, document: documentId, follows, presence: presence(), clock: now(), hadHub: wasWelcomed, isFirstInTab };
}

async function answer(command: Command): Promise<void> {
  const result = await runCommand(command);
  flush();
  const frame = quietly(() => stringify({ type: "result", ...result } satisfies PageMessage));
  if (frame && (frame.length * 3 < MAX_FRAME_BYTES || new Blob([frame]).size < MAX_FRAME_BYTES)) sendFrame(frame);
  else send({ type: "result", commandId: command.id, ok: false, error: "The result is over 8 MB. Ask for less." });
}

function receive(message: HubMessage): void {
  switch (message.type) {
    case "command":
      void answer(message);
      break;
    case "panel":
      panelListener?.(message);
      break;
    case "redacted":
      takeAnswer(message);
      break;
    case "ack":
      acknowledge(message.document, message.seq);
      break;
    case "welcome":
      tab = message.tab;
      wasWelcomed = true;
      retryMs = FIRST_RETRY_MS;
      setWelcome(message);
      sendPresence();
      break;
  }
}

function connect(): void {
  if (socket || !pageShown) return;
  const opened = quietly(() => new NativeWebSocket(hubUrl.replace(/^http/, "ws")));
  if (!opened) return;
  socket = opened;
  sentPresence = "";
  opened.onopen = () => send({ type: "hello", url: presence().url, tabwire: identity() });
  opened.onmessage = ({ data }) => receive(parse(data));
  opened.onclose = () => {
    disconnect();
    retry();
  };
}

function disconnect(): void {
  clearTimer(retryTimer);
  if (socket) {
    socket.onclose = socket.onmessage = socket.onopen = null;
    socket.close();
  }
  socket = undefined;
  setWelcome(undefined);
}

/** Probes by HTTP, because browsers delay new sockets, the app's too, after failed ones. */
function retry(): void {
  retryTimer = setTimer(() => {
    nativeFetch(`${hubUrl}/tabwire/ping`, { cache: "no-store", credentials: "omit" }).then(
      (response) => (response.status === 204 ? connect() : retry()),
      retry,
    );
  }, retryMs);
  retryMs = Math.min(retryMs * 1.5, LONGEST_RETRY_MS);
}

function resumeDocument(): void {
  sendThrough(undefined);
  const handoff = takeHandoff();
  if (handoff) {
    ({ tab, follows, wasWelcomed } = handoff);
    continuePresence(handoff.focusedAt);
    adoptUndelivered(handoff.batches);
  }
  pageShown = true;
  connect();
}

function suspendDocument(): void {
  const batches = takeUndelivered();
  const hadHub = welcome !== undefined;
  pageShown = false;
  disconnect();
  const keep = (): void => {
    leaveHandoff({
      tab,
      wasWelcomed,
      follows: [...follows.slice(-7), documentId],
      focusedAt: presence().focusedAt,
      batches,
    });
  };
  keep();
  const deliver = (): void => sendBeacon(hadHub ? batches : withoutEntered(batches));
  if (!hadHub) deliver();
  // The app's own listeners run after this one, and may still log.
  sendThrough(() => {
    const late = takeUndelivered();
    if (late.length === 0) return;
    batches.push(...late);
    keep();
    deliver();
  });
}

/** The next document may be on another origin, or carry no script. */
function sendBeacon(batches: SealedBatch[]): void {
  if (batches.length === 0) return;
  const body = `{"identity":${stringify(identity())},"batches":[${batches.map((batch) => batch.frame)}]}`;
  if (new Blob([body]).size < BEACON_BYTES) quietly(() => navigator.sendBeacon(`${hubUrl}/tabwire/beacon`, body));
}

export function startLink(): void {
  watchPresence(sendPresence);
  askThrough((question) => send({ type: "redact", ...question }));
  addEventListener("pageshow", (event) => event.persisted && resumeDocument());
  addEventListener("pagehide", (event) => event.isTrusted && suspendDocument());
  resumeDocument();
}
