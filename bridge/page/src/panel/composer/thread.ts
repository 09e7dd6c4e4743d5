// The conversation: what the hub holds, then the messages that it has not confirmed yet.

import type { Welcome } from "@wire/link";
import type { Note, NoteState, UserMessage } from "@wire/panel";
import { h } from "../indicator/elements";

const STATES: Record<NoteState, string> = { sent: "Sent", read: "Read", answered: "Answered", reply: "" };
const EMPTY_TEXT = "Tell the agent what to change. Point at an element, or draw on the page.";

export class Thread {
  readonly element: HTMLElement = h("div", { class: "thread", role: "log", tabindex: "0", "aria-label": "Messages" });

  render(notes: Note[], unconfirmed: UserMessage[], hasAgent: boolean): void {
    const label = (state: NoteState): string =>
      state === "sent" && !hasAgent ? "Sent · kept for the next agent" : STATES[state];
    const bubbles = [
      ...notes.map(({ text, summary, state }) => bubble(text, summary, label(state), state)),
      ...unconfirmed
        .filter(({ id }) => !notes.some((note) => note.id === id))
        .map((message) => bubble(message.text, summaryOf(message), "Sending…", "sending")),
    ];
    // As the one item of a reversed column, the list starts scrolled to its end.
    this.element.replaceChildren(bubbles.length > 0 ? h("div", {}, ...bubbles) : h("p", {}, EMPTY_TEXT));
    this.element.scrollTop = 0;
  }
}

/** Why a message would not reach an agent now, and what to do about it. */
export function noticeFor(welcome: Welcome | undefined): (Node | string)[] {
  if (!welcome) return ["Tabwire is not connected. Your messages wait in this tab, so keep it open."];
  if (welcome.paused) return ["Agents cannot see this tab. Resume it in Tabwire's window."];
  if (welcome.name) return [];
  return ["To connect an agent, run ", h("code", {}, "tabwire setup"), " once, then start the agent in this project."];
}

function summaryOf({ design, elements, pictures }: UserMessage): string {
  const parts = [design && "design", ...elements.map(({ name }) => name), ...pictures.map(({ kind }) => kind)];
  return parts.filter(Boolean).join(" · ");
}

function bubble(text: string, summary: string, status: string, style: string): HTMLElement {
  const content = h("div", { class: "bubble", dir: "auto" }, text, summary !== "" && h("small", {}, summary));
  return h("div", { class: `note ${style}` }, content, status !== "" && h("small", {}, status));
}
