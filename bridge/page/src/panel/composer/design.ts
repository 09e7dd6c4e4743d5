// Design iteration on one element: the bar that steps through the agent's alternatives and accepts one.

import type { Alternative, Design, PickedElement } from "@wire/panel";
import { emit } from "../../core/outbox";
import { describe } from "../../dom/describe";
import { isAttached } from "../../dom/tree";
import { rectOf } from "../../dom/visibility";
import { button, CROSS, h, icon } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { ICONS } from "./icons";
import { trackingBox } from "./overlay";
import { markupOf, picked } from "./picked";
import { type Preview, showPreview } from "./preview";

export interface DesignListener {
  accepted(design: Design): void;
  ended(): void;
}

export class DesignSession {
  readonly bar: HTMLElement;
  private readonly title = h("span", { class: "grow", role: "status" });
  private readonly accept = button("Accept", "primary", () => this.acceptShown(), "Accept");
  private readonly pager: HTMLElement;
  private readonly box: HTMLElement;
  private readonly picked: Promise<PickedElement>;
  private readonly removals = new MutationObserver(() => isAttached(this.element) || this.end());
  private alternatives: Alternative[] = [];
  /** 0 is the original. */
  private number = 0;
  private preview: Preview | undefined;

  constructor(
    layer: Layer,
    readonly element: Element,
    private readonly listener: DesignListener,
  ) {
    const markup = markupOf(element);
    this.picked = picked(element).then((described) => ({ ...described, markup }));
    this.pager = h(
      "div",
      { class: "row", hidden: "" },
      button("Previous alternative", "tool", () => this.step(-1), icon(ICONS.previous)),
      button("Next alternative", "tool", () => this.step(1), icon(ICONS.next)),
      this.title,
      this.accept,
    );
    const name = h("code", { class: "grow" }, describe(element));
    const close = button("End design", "tool", () => this.end(), icon(CROSS));
    this.bar = h("div", { class: "design" }, h("div", { class: "row" }, icon(ICONS.design), name, close), this.pager);
    this.box = trackingBox(layer.container, "dashed", () => rectOf(this.preview?.shown ?? element));
    // A hot update may replace the element, and its preview must not stay behind.
    this.removals.observe(element.getRootNode(), { childList: true, subtree: true });
    emit({ type: "design_state", kind: "selected", target: describe(element) });
  }

  offer(alternatives: Alternative[]): void {
    this.alternatives = alternatives;
    this.pager.hidden = false;
    this.showNumber(1);
  }

  /** What goes with the user's next message: it asks for alternatives until there are some to talk about. */
  describeNextStep(): Promise<Design> {
    return this.describeStep(this.alternatives.length > 0 ? "chat" : "request");
  }

  end(): void {
    this.listener.ended();
    this.removals.disconnect();
    this.preview?.remove();
    this.bar.remove();
    this.box.remove();
  }

  private async describeStep(step: Design["step"]): Promise<Design> {
    const shown = this.alternatives[this.number - 1];
    const showing = shown && { number: this.number, label: shown.label, html: step === "accept" ? shown.html : "" };
    const element = await this.picked;
    return { step, showing, element: step === "request" ? element : { ...element, markup: undefined } };
  }

  private step(by: number): void {
    const count = this.alternatives.length + 1;
    this.showNumber((this.number + by + count) % count);
  }

  private showNumber(number: number): void {
    const alternative = this.alternatives[number - 1];
    this.number = number;
    this.preview?.remove();
    this.preview = alternative && showPreview(this.element, alternative);
    this.title.textContent = alternative ? `${number}/${this.alternatives.length} ${alternative.label}` : "Original";
    this.accept.disabled = !alternative;
  }

  /** The preview goes too: it would hide the agent's real edit when that arrives. */
  private acceptShown(): void {
    void this.describeStep("accept").then(this.listener.accepted);
    this.end();
  }
}
