// The open panel: the conversation, the draft, and the tools that attach to it.

import type { Welcome } from "@wire/link";
import type { Design, Note, PanelUpdate, ShowCommand, UserMessage } from "@wire/panel";
import { send } from "../../core/link";
import { randomId } from "../../core/native";
import { findOne } from "../../dom/find";
import { rectOf } from "../../dom/visibility";
import type { Composer } from "../contract";
import { button, h, icon, on } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { chooseArea } from "./area";
import styles from "./card.css";
import { DesignSession } from "./design";
import { type Content, Draft } from "./draft";
import { ICONS } from "./icons";
import { cancelOverlay, trackingBox } from "./overlay";
import overlayStyles from "./overlay.css";
import { picked } from "./picked";
import { pickElement } from "./picker";
import { pictureOfArea, pictureOfSketch } from "./pictures";
import { drawSketch } from "./sketch";
import { Thread } from "./thread";

const PLACEHOLDER = "Message the agent";

interface Saved {
  draft: Content;
  unconfirmed: UserMessage[];
}

export class Card implements Composer {
  readonly card: HTMLElement;
  private readonly thread = new Thread();
  private readonly draft = new Draft();
  private readonly problem = h("p", { class: "problem", role: "alert" });
  private notes: Note[] = [];
  /** Sent again on each new connection until the hub has them. It drops repeats by their id. */
  private unconfirmed: UserMessage[] = [];
  private welcome: Welcome | undefined;
  private design: DesignSession | undefined;
  private highlight: HTMLElement | undefined;
  /** The running tool. A message waits for its attachment. */
  private attaching: Promise<void> = Promise.resolve();

  constructor(
    private readonly layer: Layer,
    close: () => void,
    saved: unknown,
  ) {
    layer.addStyles(styles + overlayStyles);
    const collapse = button("Close the panel", "tool", close, icon(ICONS.collapse));
    this.card = h(
      "section",
      { class: "card interactive", tabindex: "-1", "aria-label": "Tabwire panel" },
      h("header", { class: "row" }, h("b", { class: "grow" }, "Tabwire"), collapse),
      this.thread.element,
      this.problem,
      h("div", { class: "draft" }, this.draft.chips, this.draft.field, this.toolbar()),
    );
    this.draft.field.placeholder = PLACEHOLDER;
    on(this.draft.field, "keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      void this.sendDraft();
    });
    on(this.card, "keydown", (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      event.preventDefault();
      close();
    });
    if (saved) {
      this.draft.restore((saved as Saved).draft);
      this.unconfirmed = (saved as Saved).unconfirmed;
    }
  }

  focus(): void {
    this.draft.field.focus();
  }

  connect(welcome: Welcome | undefined): void {
    this.welcome = welcome;
    this.renderThread();
    if (!welcome) return;
    send({ type: "panel", request: { kind: "watch" } });
    for (const message of this.unconfirmed) send({ type: "panel", request: { kind: "send", message } });
  }

  receive(update: PanelUpdate): void {
    if (update.kind === "thread") this.notes = update.notes;
    else {
      const refused = this.unconfirmed.find(({ id }) => id === update.id);
      if (refused) this.draft.restore(refused);
      this.problem.textContent = update.reason;
    }
    const answered = update.kind === "thread" ? update.notes.map(({ id }) => id) : [update.id];
    this.unconfirmed = this.unconfirmed.filter(({ id }) => !answered.includes(id));
    this.renderThread();
  }

  show({ selector, alternatives }: ShowCommand): void {
    const element = selector ? findOne(selector) : undefined;
    this.highlight?.remove();
    if (alternatives.length > 0) {
      const design = element && element !== this.design?.element ? this.beginDesign(element) : this.design;
      if (!design) throw new Error("The user has no element selected for design. Give the selector of one.");
      design.offer(alternatives);
    } else if (element) {
      this.highlight = trackingBox(this.layer.container, "pointed", () =>
        element.isConnected ? rectOf(element) : undefined,
      );
    }
    element?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  clearPage(): void {
    cancelOverlay(this.layer);
    this.highlight?.remove();
    this.design?.end();
  }

  save(): Saved | undefined {
    const hasContent = !this.draft.isEmpty || this.unconfirmed.length > 0;
    return hasContent ? { draft: this.draft.content, unconfirmed: this.unconfirmed } : undefined;
  }

  private toolbar(): HTMLElement {
    const tool = (label: string, word: string, outline: string, work: () => Promise<void>): HTMLElement =>
      button(label, "tool", () => this.useTool(work), icon(outline), word);
    return h(
      "div",
      { class: "row" },
      tool("Pick an element", "Pick", ICONS.pick, () => this.attachElement()),
      tool("Area screenshot", "Area", ICONS.area, () => this.attachArea()),
      tool("Sketch on the page", "Sketch", ICONS.pen, () => this.attachSketch()),
      tool("Design alternatives", "Design", ICONS.design, () => this.chooseForDesign()),
      h("span", { class: "grow" }),
      button("Send", "primary send", () => this.sendDraft(), icon(ICONS.send)),
    );
  }

  private useTool(work: () => Promise<void>): void {
    this.problem.textContent = "";
    this.highlight?.remove();
    this.attaching = work().catch((error: Error) => {
      this.problem.textContent = error.message;
    });
  }

  /** The user types on as soon as the overlay has gone, while its picture is still being drawn. */
  private async afterOverlay<T>(overlay: Promise<T>): Promise<T> {
    const result = await overlay;
    this.focus();
    return result;
  }

  private async attachElement(): Promise<void> {
    const element = await this.afterOverlay(pickElement(this.layer));
    if (element) this.draft.attach([await picked(element)], []);
  }

  private async attachArea(): Promise<void> {
    const area = await this.afterOverlay(chooseArea(this.layer));
    if (area) this.draft.attach([], [await pictureOfArea(area)]);
  }

  private async attachSketch(): Promise<void> {
    const marks = await this.afterOverlay(drawSketch(this.layer));
    if (!marks) return;
    const [picture, elements] = await pictureOfSketch(this.layer, marks);
    this.draft.attach(await Promise.all(elements.map((element) => picked(element))), [picture]);
  }

  private async chooseForDesign(): Promise<void> {
    this.design?.end();
    const element = await this.afterOverlay(pickElement(this.layer));
    if (element) this.beginDesign(element);
  }

  private beginDesign(element: Element): DesignSession {
    if (element.matches("html,body")) throw new Error("Design works on a part of the page. Choose a smaller element.");
    this.design?.end();
    this.design = new DesignSession(this.layer, element, {
      accepted: (design) => this.send({ text: "", elements: [], pictures: [] }, design),
      ended: () => {
        if (this.design?.bar.matches(":focus-within")) this.focus();
        this.design = undefined;
        this.draft.field.placeholder = PLACEHOLDER;
      },
    });
    this.problem.before(this.design.bar);
    this.draft.field.placeholder = "Ask for alternatives, or comment on them";
    return this.design;
  }

  private async sendDraft(): Promise<void> {
    await this.attaching;
    if (this.draft.isEmpty) return;
    this.focus();
    this.highlight?.remove();
    this.send(this.draft.take(), await this.design?.describeNextStep());
  }

  private send(content: Content, design: Design | undefined): void {
    const message = { ...content, id: randomId(16), url: location.href, design };
    this.problem.textContent = "";
    this.unconfirmed.push(message);
    this.renderThread();
    if (this.welcome) send({ type: "panel", request: { kind: "send", message } });
  }

  private renderThread(): void {
    this.thread.render(this.notes, this.unconfirmed, Boolean(this.welcome?.name));
  }
}
