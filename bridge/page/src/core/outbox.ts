// Events on their way to the hub: queued, sealed into numbered batches, and kept until the hub acknowledges them.

import type { Event, PageEvent } from "@wire/events";
import { microtask, now, quietly, randomId, setTimer, stringify } from "./native";
import { beingTyped } from "./secrets";

/** The journal keeps this many entries of a ring, so queueing more would be wasted. */
const RING_SIZE = 1000;
const BATCH_CHARACTERS = 1 << 19;
/** With this much unacknowledged, events stay queued: a flood then costs the page its oldest logs, not its memory. */
const IN_FLIGHT_CHARACTERS = 1 << 21;
/** A burst of events goes out in a few large batches, since each send costs more than an event does. */
const IN_FLIGHT_BATCHES = 8;
/** These rings wait for company. A read of the journal, any other event, or leaving the page sends them sooner. */
const ROUTINE = /^(websocket|http:([0-3]|aborted))/;
const ROUTINE_DELAY_MS = 100;

/** The error of a request that the app called off, which is no failure. */
export const ABORTED = "aborted";

export interface SealedBatch {
  document: string;
  seq: number;
  frame: string;
}

type Queued = PageEvent & { order: number };

export const documentId: string = randomId(8);

let rings = new Map<string, Queued[]>();
/** The requests under way that have news. */
const inProgress = new Map<Event, Queued>();
/** A request is reported again as it ends, when the field that it was sent from may hold more. */
const typedAtStart = new WeakMap<Event, string[] | undefined>();
const flushListeners: (() => void)[] = [];
let sendPreamble = (): void => {};
let dropped: Record<string, number> = {};
let unacknowledged: SealedBatch[] = [];
let order = 0;
let seq = 0;
const scheduled = { prompt: false, routine: false };
let send: ((frame: string) => void) | undefined;

/** Events that ended differently queue apart, so that noise never evicts what the hub will count as a failure. */
export function ringOf(event: Event): string {
  if (event.type === "http") {
    const { error, status } = event;
    return `http:${error && error !== ABORTED ? "error" : (error ?? status)}`;
  }
  const { level, kind } = event as { level?: string; kind?: string };
  return (level ?? kind) === "error" ? `${event.type}:error` : event.type;
}

/** Rises with each log and request. */
export let outputCount = 0;

function queue(event: Event, ts: number): Queued {
  if (event.type === "console" || event.type === "http") outputCount++;
  const typed = typedAtStart.has(event) ? typedAtStart.get(event) : beingTyped(event);
  if (event.type === "http") typedAtStart.set(event, typed);
  return { ts, event, typed, order: order++ };
}

/** Queues an event that is still changing. It costs no send of its own, but goes with the next batch as it is by then. */
export function emitProgress(event: Event, ts: number): void {
  if (!inProgress.has(event)) inProgress.set(event, queue(event, ts));
}

/** Lets a feature emit what it has held back, before the hub reads the journal or the page goes. */
export function beforeFlush(listener: () => void): void {
  flushListeners.push(listener);
}

/** For what the hub must know before it reads a stack. It runs ahead of every batch and every flush. */
export function setPreamble(preamble: () => void): void {
  sendPreamble = preamble;
}

/** Queues an event of plain, bounded data. It is sent from a microtask, unless it is routine. */
export function emit(event: Event, ts: number = now()): void {
  const name = ringOf(event);
  const ring = rings.get(name) ?? [];
  rings.set(name, ring);
  const queued = inProgress.get(event) ?? queue(event, ts);
  inProgress.delete(event);
  if (ring.push(queued) === 2 * RING_SIZE) {
    ring.splice(0, RING_SIZE);
    dropped[name] = (dropped[name] ?? 0) + RING_SIZE;
  }
  const urgency = ROUTINE.test(name) ? "routine" : "prompt";
  if (scheduled[urgency]) return;
  const sendNow = (): void => {
    scheduled[urgency] = false;
    flushUnlessCongested();
  };
  if (urgency === "routine") setTimer(sendNow, ROUTINE_DELAY_MS);
  else microtask(sendNow);
  // Last, since scheduling fails when the call stack is full.
  scheduled[urgency] = true;
}

function seal(): SealedBatch[] {
  const queued = [...rings.values(), ...inProgress.values()].flat().sort((a, b) => a.order - b.order);
  inProgress.clear();
  rings = new Map();
  const sealed: SealedBatch[] = [];
  let events = "";
  for (const [index, { ts, event, typed }] of queued.entries()) {
    events += `${events && ","}${quietly(() => stringify({ ts, event, typed })) ?? "null"}`;
    if (events.length < BATCH_CHARACTERS && index < queued.length - 1) continue;
    const head = `"type":"batch","document":"${documentId}","seq":${++seq},"dropped":${stringify(dropped)}`;
    sealed.push({ document: documentId, seq, frame: `{${head},"events":[${events}]}` });
    events = "";
    dropped = {};
  }
  unacknowledged.push(...sealed);
  return sealed;
}

/** Sends all that is queued, so that the hub has it before whatever is sent next. */
export function flush(): void {
  for (const listener of flushListeners) listener();
  sendQueued();
}

function sendQueued(): void {
  sendPreamble();
  if (send && rings.size + inProgress.size > 0) for (const batch of seal()) send(batch.frame);
}

function flushUnlessCongested(): void {
  if (rings.size === 0 || unacknowledged.length >= IN_FLIGHT_BATCHES) return;
  if (unacknowledged.reduce((sum, batch) => sum + batch.frame.length, 0) < IN_FLIGHT_CHARACTERS) sendQueued();
}

export function acknowledge(document: string, upTo: number): void {
  unacknowledged = unacknowledged.filter((batch) => batch.document !== document || batch.seq > upTo);
  flushUnlessCongested();
}

/** Starts sending, beginning with what no hub has acknowledged; `undefined` stops. */
export function sendThrough(sender: typeof send): void {
  send = sender;
  for (const batch of unacknowledged) send?.(batch.frame);
  flush();
}

/** Hands over all that the hub may not have, for a document that is leaving. */
export function takeUndelivered(): SealedBatch[] {
  flush();
  seal();
  return unacknowledged.splice(0);
}

export function adoptUndelivered(batches: SealedBatch[]): void {
  unacknowledged.unshift(...batches);
}
