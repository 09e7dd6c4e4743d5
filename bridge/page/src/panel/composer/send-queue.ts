// The messages that the hub does not have yet. They go one at a time, so none is dropped and their order holds.

import type { UserMessage } from "@wire/panel";
import { send } from "../../core/link";
import { clearTimer, setTimer } from "../../core/native";
import type { DesignState } from "./design";

const RETRY_MS = 2000;

export interface Queued {
  message: UserMessage;
  /** The design that the message accepts. It comes back if the hub refuses the message. */
  accepted?: DesignState;
}

export class SendQueue {
  private isOnline = false;
  private inFlight: Queued | undefined;
  private retryTimer: number | undefined;

  /** `prepare` runs before each message goes. */
  constructor(
    public entries: Queued[],
    private readonly prepare: () => Promise<void>,
  ) {}

  add(entry: Queued): void {
    this.entries.push(entry);
    void this.sendNext();
  }

  /** The hub drops repeats by their id, so a message that may have arrived is safe to send again. */
  connect(isOnline: boolean): void {
    this.isOnline = isOnline;
    this.sendAgain();
  }

  /** The hub cannot store the first message yet. */
  retryLater(): void {
    clearTimer(this.retryTimer);
    this.retryTimer = setTimer(() => this.sendAgain(), RETRY_MS);
  }

  /** Takes out a message that the hub has stored or refused. */
  remove(id: string): Queued | undefined {
    const entry = this.entries.find(({ message }) => message.id === id);
    this.entries = this.entries.filter((other) => other !== entry);
    if (entry === this.inFlight) this.sendAgain();
    return entry;
  }

  private sendAgain(): void {
    clearTimer(this.retryTimer);
    this.inFlight = undefined;
    void this.sendNext();
  }

  private async sendNext(): Promise<void> {
    const [next] = this.entries;
    if (!next || this.inFlight || !this.isOnline) return;
    this.inFlight = next;
    await this.prepare();
    send({ type: "panel", request: { kind: "send", message: next.message } });
  }
}
