// Design iteration on one element: the bar that steps through the agent's alternatives and accepts one.
// The design outlives its element, which a reload or a hot update replaces.

import type { Alternative, Design, PickedElement } from "@wire/panel";
import { clearTimer, NativeMutationObserver, quietly, setTimer } from "../../core/native";
import { findOne } from "../../dom/find";
import { isAttached } from "../../dom/tree";
import { rectOf } from "../../dom/visibility";
import { waitForHydration } from "../../effects/wait";
import { button, CROSS, h, icon } from "../indicator/elements";
import type { Layer } from "../indicator/layer";
import { ICONS } from "./icons";
import { trackingBox } from "./overlay";
import { type Preview, showPreview } from "./preview";

const SEARCH_EVERY_MS = 200;

/** Plain data, which a reload keeps. */
export interface DesignState {
  picked: PickedElement;
  /** On another page, the same selector means another element. */
  pathname: string;
  alternatives: Alternative[];
  /** The one that shows, from 1. 0 is the original. */
  number: number;
  /** Whether an agent knows of the design, and so may be waiting for its outcome. */
  isShared: boolean;
}

export interface DesignListener {
  accept(): void;
  end(): void;
}

export class DesignSession {
  readonly bar: HTMLElement;
  private readonly title = h("span", { class: "grow", role: "status" });
  private readonly accept: HTMLButtonElement;
  private readonly pager: HTMLElement;
  private readonly removals = new NativeMutationObserver(() => this.checkAttached());
  private isVisible = false;
  private box: HTMLElement | undefined;
  private preview: Preview | undefined;
  private searchTimer: number | undefined;

  constructor(
    private readonly layer: Layer,
    readonly state: DesignState,
    private element: Element | undefined,
    listener: DesignListener,
  ) {
    this.accept = button("Accept", "primary", listener.accept, "Accept");
    this.pager = h(
      "div",
      { class: "row" },
      button("Previous alternative", "tool", () => this.step(-1), icon(ICONS.previous)),
      button("Next alternative", "tool", () => this.step(1), icon(ICONS.next)),
      this.title,
      this.accept,
    );
    const name = h("code", { class: "grow" }, state.picked.name);
    const close = button("End design", "tool", listener.end, icon(CROSS));
    this.bar = h("div", { class: "design" }, h("div", { class: "row" }, icon(ICONS.design), name, close), this.pager);
  }

  /** The app's element, if it is on the page now. */
  locate(): Element | undefined {
    if (this.element && isAttached(this.element)) return this.element;
    const { picked, pathname } = this.state;
    const found = pathname === location.pathname ? quietly(() => findOne(picked.selector)) : undefined;
    this.element = found?.localName === picked.name.split(/[#.]/)[0] ? found : undefined;
    return this.element;
  }

  /** A part of the preview stands for the element that it replaces. */
  originalOf(element: Element): Element {
    return this.element && this.preview?.contains(element) ? this.element : element;
  }

  /** What the user sees of an element of the app's. */
  shownFor(element: Element): Element {
    return (element === this.element && this.preview?.shown) || element;
  }

  /** A preview repeats ids and shifts positions, so selectors are made and read without it. */
  withoutPreview<T>(work: () => T): T {
    if (!this.preview) return work();
    this.clearPage();
    try {
      return work();
    } finally {
      this.render();
    }
  }

  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    this.render();
  }

  offer(alternatives: Alternative[]): void {
    Object.assign(this.state, { alternatives, number: 1, isShared: true });
    this.render();
  }

  /** What goes with a message. Without a step, it asks for alternatives until there are some to talk about. */
  describe(step: Design["step"] = this.state.alternatives.length > 0 ? "chat" : "request"): Design {
    const { picked, alternatives, number } = this.state;
    const shown = alternatives[number - 1];
    const showing = shown && { number, label: shown.label, html: step === "accept" ? shown.html : "" };
    return { step, showing, element: step === "request" ? picked : { ...picked, markup: undefined } };
  }

  remove(): void {
    this.setVisible(false);
    this.bar.remove();
  }

  private step(by: number): void {
    const count = this.state.alternatives.length + 1;
    this.state.number = (this.state.number + by + count) % count;
    this.render();
  }

  private clearPage(): void {
    clearTimer(this.searchTimer);
    this.searchTimer = undefined;
    this.removals.disconnect();
    this.preview?.remove();
    this.preview = undefined;
    this.box?.remove();
  }

  private render(): void {
    this.clearPage();
    const { alternatives, number } = this.state;
    const alternative = alternatives[number - 1];
    const element = this.element && isAttached(this.element) ? this.element : undefined;
    if (this.isVisible && element) {
      this.preview = alternative && showPreview(element, alternative);
      this.box = trackingBox(this.layer.container, "dashed", () => rectOf(this.shownFor(element)));
      for (const root of [document, element.getRootNode()])
        this.removals.observe(root, { childList: true, subtree: true });
    } else if (this.isVisible) this.searchLater();
    const label = alternative ? `${number}/${alternatives.length} ${alternative.label}` : "Original";
    this.title.textContent = element ? label : "Not on the page now";
    this.pager.hidden = alternatives.length === 0;
    this.accept.disabled = !this.preview;
  }

  /** The preview must not stay behind without its element, nor the element stay hidden without its preview. */
  private checkAttached(): void {
    if (this.element && isAttached(this.element) && isAttached(this.shownFor(this.element))) return;
    this.element = undefined;
    this.render();
  }

  /** A preview in markup that a framework has yet to hydrate would be a mismatch. */
  private searchLater(): void {
    const timer = setTimer(async () => {
      const isReady = document.readyState === "complete" && !(await waitForHydration(SEARCH_EVERY_MS));
      if (timer !== this.searchTimer) return;
      if (isReady && this.locate()) this.render();
      else this.searchLater();
    }, SEARCH_EVERY_MS);
    this.searchTimer = timer;
  }
}
