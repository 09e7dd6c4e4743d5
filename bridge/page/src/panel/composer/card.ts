// The open panel: the conversation, the draft, and the tools that attach to it.

import type { Welcome } from "@wire/link";
import type { Design, Note, PanelUpdate, PickedElement, ShowCommand } from "@wire/panel";
import { send } from "../../core/link";
import { quietly, randomId } from "../../core/native";
import { emit } from "../../core/outbox";
import { describe } from "../../dom/describe";
import { findOne } from "../../dom/find";
import { hiddenReason, hidingOf, rectOf } from "../../dom/visibility";
import { waitForHydration } from "../../effects/wait";
import type { Composer } from "../contract";
import { button, h, icon, on } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { chooseArea } from "./area";
import { Attachments } from "./attachments";
import styles from "./card.css";
import { DesignSession, type DesignState } from "./design";
import { type Content, Draft, type SavedDraft } from "./draft";
import { ICONS } from "./icons";
import { cancelOverlay, trackingBox } from "./overlay";
import overlayStyles from "./overlay.css";
import { markupOf } from "./picked";
import { pickElement } from "./picker";
import { loadDrawing } from "./pictures";
import { type Queued, SendQueue } from "./send-queue";
import { drawSketch } from "./sketch";
import { noticeFor, Thread } from "./thread";

const PLACEHOLDER = "Message the agent";
const HYDRATION_WAIT_MS = 5000;
const NO_CONTENT: Content = { text: "", elements: [], pictures: [] };

interface Saved {
  draft: SavedDraft;
  queued: Queued[];
  design?: DesignState;
}

export class Card implements Composer {
  readonly card: HTMLElement;
  private readonly thread = new Thread();
  private readonly draft = new Draft(() => this.focus());
  private readonly notice = h("p", { class: "notice", role: "status" });
  private readonly problem = h("p", { class: "problem", role: "alert" });
  private readonly attachments: Attachments;
  private readonly queue: SendQueue;
  private notes: Note[] = [];
  private welcome: Welcome | undefined;
  private design: DesignSession | undefined;
  private highlight: HTMLElement | undefined;
  /** The running tool. A message waits for its attachment. */
  private attaching: Promise<void> | undefined;
  /** Whether the problem that shows ends once the hub stores a message. */
  private isDeferred = false;

  constructor(
    private readonly layer: Layer,
    close: () => void,
    saved: unknown,
  ) {
    layer.addStyles(styles + overlayStyles);
    const collapse = button("Close the panel", "tool", close, icon(ICONS.collapse));
    this.card = h(
      "section",
      { class: "card interactive", tabindex: "-1", "aria-label": "Tabwire panel", hidden: "" },
      h("header", { class: "row" }, h("b", { class: "grow" }, "Tabwire"), collapse),
      this.thread.element,
      this.notice,
      this.problem,
      h("div", { class: "draft" }, this.draft.chips, this.draft.field, this.toolbar()),
    );
    this.draft.field.placeholder = PLACEHOLDER;
    on(this.draft.field, "keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.afterAttaching(() => this.sendDraft());
    });
    this.attachments = new Attachments(layer, (problem) => this.showProblem(problem));
    this.queue = new SendQueue((saved as Saved | undefined)?.queued ?? [], () => this.attachments.complete());
    if (saved) this.restore(saved as Saved);
  }

  focus(): void {
    if (!this.layer.hasOverlay && !this.card.hidden) this.layer.focus(this.draft.field);
  }

  connect(welcome: Welcome | undefined): void {
    const isBack = welcome && !this.welcome;
    this.welcome = welcome;
    this.attachments.isOnline = welcome !== undefined;
    if (welcome) send({ type: "panel", request: { kind: "watch" } });
    if (isBack) void this.attachments.complete().then(() => this.draft.renderChips());
    this.queue.connect(welcome !== undefined);
    this.notice.replaceChildren(...noticeFor(welcome));
    this.renderThread();
  }

  receive(update: PanelUpdate): void {
    if (update.kind === "thread") this.notes = update.notes;
    else if (update.kind === "stored") {
      this.queue.remove(update.id);
      if (this.isDeferred) this.showProblem("");
    } else if (update.kind === "deferred") {
      this.queue.retryLater();
      this.showProblem(update.reason);
      this.isDeferred = true;
    } else {
      this.takeBack(update.id);
      this.showProblem(update.reason);
    }
    this.renderThread();
  }

  async show({ selector, alternatives }: ShowCommand): Promise<void> {
    if (alternatives.length > 0) await waitForHydration(HYDRATION_WAIT_MS);
    let element = selector ? this.findOriginal(selector) : undefined;
    if (alternatives.length > 0) {
      element ??= this.design?.locate();
      if (!element)
        throw new Error("The user has no element selected for design on this page. Give the selector of one.");
    }
    this.highlight?.remove();
    if (!element) return;
    const target = element;
    this.withoutPreview(() => requireDisplayed(target));
    if (alternatives.length > 0) {
      if (target !== this.design?.locate()) this.setDesign(await this.newDesign(target), target);
      this.design?.offer(alternatives);
    } else {
      const locate = (): DOMRect | undefined =>
        target.isConnected ? rectOf(this.design?.shownFor(target) ?? target) : undefined;
      this.highlight = trackingBox(this.layer.container, "pointed", locate);
    }
    // A sketch's marks are fixed in the viewport.
    if (this.layer.hasOverlay) return;
    (this.design?.shownFor(target) ?? target).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  setOpen(open: boolean): void {
    if (this.card.hidden === !open) return;
    this.card.hidden = !open;
    this.design?.setVisible(open);
    // While the hub is there to serve it.
    if (open && this.welcome) loadDrawing().catch(() => {});
    if (open) return;
    cancelOverlay(this.layer);
    this.highlight?.remove();
  }

  dismiss(): void {
    if (this.design?.state.isShared) this.send(NO_CONTENT, this.design.describe("hide"));
  }

  save(): Saved | undefined {
    const { entries: queued } = this.queue;
    if (this.draft.isEmpty && queued.length === 0 && !this.design) return undefined;
    return { draft: this.draft.save(), queued, design: this.design?.state };
  }

  /** A picture has no data if the tab's storage had no room for it. */
  private restore({ draft, queued, design }: Saved): void {
    for (const content of [draft, ...queued.map(({ message }) => message)]) {
      const kept = content.pictures.filter(({ data }) => data !== "");
      if (kept.length < content.pictures.length) this.showProblem("The tab's storage had no room to keep a picture.");
      content.pictures = kept;
    }
    this.draft.load(draft);
    if (design) this.setDesign(design, undefined);
  }

  private toolbar(): HTMLElement {
    const tool = (label: string, word: string, outline: string, work: () => Promise<void>): HTMLElement =>
      button(label, "tool", () => this.useTool(work), icon(outline), h("span", {}, word));
    const pressSend = (): void => {
      this.focus();
      this.afterAttaching(() => this.sendDraft());
    };
    return h(
      "div",
      { class: "row tools" },
      tool("Pick an element", "Pick", ICONS.pick, () => this.attachElement()),
      tool("Area screenshot", "Area", ICONS.area, () => this.attachArea()),
      tool("Sketch on the page", "Sketch", ICONS.pen, () => this.attachSketch()),
      tool("Design alternatives", "Design", ICONS.design, () => this.chooseForDesign()),
      button("Send", "primary send", pressSend, icon(ICONS.send)),
    );
  }

  private useTool(work: () => Promise<void>): void {
    this.showProblem("");
    this.highlight?.remove();
    const running = work().catch((error: Error) => this.showProblem(error.message));
    const attaching = Promise.all([this.attaching, running]).then(() => {
      if (this.attaching === attaching) this.attaching = undefined;
    });
    this.attaching = attaching;
  }

  private afterAttaching(work: () => void): void {
    if (this.attaching) void this.attaching.then(work);
    else work();
  }

  /** The user types on as soon as the overlay has gone, while its picture is still being drawn. */
  private async afterOverlay<T>(overlay: Promise<T>): Promise<T> {
    const result = await overlay;
    this.focus();
    return result;
  }

  private async attachElement(): Promise<void> {
    const element = await this.afterOverlay(pickElement(this.layer));
    if (element) this.draft.attach([await this.describeElement(element)], []);
  }

  private async attachArea(): Promise<void> {
    const area = await this.afterOverlay(chooseArea(this.layer));
    if (area) this.draft.attach([], [await this.attachments.area(area)]);
  }

  private async attachSketch(): Promise<void> {
    const marks = await this.afterOverlay(drawSketch(this.layer));
    if (!marks) return;
    const [picture, elements] = await this.attachments.sketch(marks);
    this.draft.attach(await Promise.all(elements.map((element) => this.describeElement(element))), [picture]);
  }

  private describeElement(element: Element): Promise<PickedElement> {
    const original = this.originalOf(element);
    return this.withoutPreview(() => this.attachments.element(original));
  }

  private originalOf(element: Element): Element {
    return this.design?.originalOf(element) ?? element;
  }

  private withoutPreview<T>(work: () => T): T {
    return this.design ? this.design.withoutPreview(work) : work();
  }

  /** The agent may have read its selector from the page with the preview in it, or without. */
  private findOriginal(selector: string): Element {
    const found = quietly(() => findOne(selector));
    if (found && this.originalOf(found) !== found) return this.originalOf(found);
    return this.withoutPreview(() => findOne(selector));
  }

  private async chooseForDesign(): Promise<void> {
    const chosen = await this.afterOverlay(pickElement(this.layer));
    const element = chosen && this.originalOf(chosen);
    if (!element || element === this.design?.locate()) return;
    const state = await this.newDesign(element);
    this.endDesign();
    this.setDesign(state, element);
  }

  private async newDesign(element: Element): Promise<DesignState> {
    if (element.matches("html,body")) throw new Error("Design works on a part of the page. Choose a smaller element.");
    const markup = this.withoutPreview(() => markupOf(element));
    const picked = Object.assign(await this.describeElement(element), { markup });
    emit({ type: "design_state", kind: "selected", target: picked.name });
    return { picked, pathname: location.pathname, alternatives: [], number: 0, isShared: false };
  }

  private setDesign(state: DesignState | undefined, element?: Element): void {
    if (this.design?.bar.contains(this.layer.userFocus ?? null)) this.focus();
    this.design?.remove();
    const listener = { accept: () => this.afterAttaching(() => this.acceptDesign()), end: () => this.endDesign() };
    this.design = state && new DesignSession(this.layer, state, element, listener);
    this.draft.field.placeholder = state ? "Ask for alternatives, or comment on them" : PLACEHOLDER;
    if (!this.design) return;
    this.notice.before(this.design.bar);
    this.design.setVisible(!this.card.hidden);
  }

  /** The preview goes too: it would hide the agent's real edit when that arrives. */
  private acceptDesign(): void {
    if (!this.design) return;
    this.send(this.draft.take(), this.design.describe("accept"), this.design.state);
    this.setDesign(undefined);
  }

  private endDesign(): void {
    if (this.design?.state.isShared) this.send(NO_CONTENT, this.design.describe("end"));
    this.setDesign(undefined);
  }

  private sendDraft(): void {
    if (this.draft.isEmpty) return;
    this.highlight?.remove();
    if (this.design) this.design.state.isShared = true;
    this.send(this.draft.take(), this.design?.describe());
  }

  private send(content: Content, design: Design | undefined, accepted?: DesignState): void {
    if (!this.isDeferred && this.welcome) this.showProblem("");
    this.queue.add({ message: { ...content, id: randomId(16), url: location.href, design }, accepted });
    this.renderThread();
  }

  /** Returns a refused message to the draft. */
  private takeBack(id: string): void {
    const refused = this.queue.remove(id);
    if (!refused) return;
    this.draft.putBack(refused.message);
    if (refused.accepted && !this.design) this.setDesign(refused.accepted);
  }

  private showProblem(text: string): void {
    this.problem.textContent = text;
    this.isDeferred = false;
  }

  private renderThread(): void {
    const unconfirmed = this.queue.entries.map(({ message }) => message);
    this.thread.render(this.notes, unconfirmed, Boolean(this.welcome?.name));
  }
}

/** What is only transparent or empty still has a place to point at. */
function requireDisplayed(element: Element): void {
  const property = hidingOf(element)?.property;
  if (property === undefined || property === "opacity") return;
  throw new Error(`The user cannot see ${describe(element)}: ${hiddenReason(element)}. Open what reveals it first.`);
}
