// The root of the panel: one element after <body>, whose closed shadow root draws in the browser's top layer.

import { OWN_TAG } from "../../core/address";
import { h, sheetOf } from "./elements";

export class Layer {
  readonly host: HTMLElement = document.createElement(OWN_TAG);
  readonly root: ShadowRoot = this.host.attachShadow({ mode: "closed" });
  /** Covers the viewport and lets the pointer through. Being focusable, it keeps a stray click from blurring to <body>. */
  readonly container: HTMLElement = h("div", { class: "container", popover: "manual", tabindex: "-1" });
  /** The app's element that had the focus before the panel. */
  lastFocused: HTMLElement | undefined;
  /** A native modal makes all else inert, but for a later modal. The panel opens this one to be usable above it. */
  private readonly dialog = h("dialog", { "aria-label": "Tabwire", tabindex: "-1" }, this.container);
  private readonly removals = new MutationObserver(() => this.host.isConnected || this.mount());

  constructor() {
    this.root.append(this.dialog);
    document.addEventListener("toggle", ({ target }) => this.stayAbove(target as Element), true);
    // Scroll locks cancel these when they reach the document.
    for (const type of ["wheel", "touchmove"]) {
      this.container.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
    }
  }

  addStyles(css: string): void {
    this.root.adoptedStyleSheets = [...this.root.adoptedStyleSheets, sheetOf(css)];
  }

  mount(): void {
    const { documentElement: html, body } = document;
    if (this.host.isConnected || !body) return;
    html.append(this.host);
    this.hideFromHydration(body);
    this.dialog.close();
    this.moveToTop();
    // Frameworks that own the whole document clear it when they fall back to rendering on the client.
    for (const parent of [document, html]) this.removals.observe(parent, { childList: true });
  }

  unmount(): void {
    this.releasePage();
    this.removals.disconnect();
    this.host.remove();
  }

  get isModal(): boolean {
    return this.dialog.open;
  }

  becomeModal(): void {
    this.dialog.close();
    // Only for the moment: an element that is mounted with it takes the focus from the page.
    this.dialog.autofocus = true;
    this.dialog.showModal();
    this.dialog.autofocus = false;
    this.moveToTop();
  }

  endModal(): void {
    this.dialog.close();
  }

  /** Ends the modal state and returns the focus to the app. Returns a function that undoes both. */
  releasePage(): () => void {
    const { isModal } = this;
    const focused = this.root.activeElement as HTMLElement | null;
    this.endModal();
    if (this.root.activeElement) this.lastFocused?.focus({ preventScroll: true });
    (this.root.activeElement as HTMLElement | null)?.blur();
    return () => {
      if (isModal && this.host.isConnected) this.becomeModal();
      focused?.focus({ preventScroll: true });
    };
  }

  /** Runs a hit test on the app, which is inert while the panel is modal. */
  hitTestApp<T>(hitTest: () => T): T {
    const restore = this.isModal ? this.releasePage() : undefined;
    try {
      return hitTest();
    } finally {
      restore?.();
    }
  }

  private moveToTop(): void {
    this.container.togglePopover(false);
    this.container.showPopover();
  }

  private stayAbove(toggled: Element): void {
    if (this.host.isConnected && toggled.matches(":modal,:popover-open")) this.moveToTop();
  }

  /** React 18 takes any node after <body> for a mismatch, and finds it through this property alone. */
  private hideFromHydration(body: HTMLElement): void {
    const next = (): Node | null => Reflect.get(Node.prototype, "nextSibling", body);
    const get = (): Node | null => (next() === this.host ? this.host.nextSibling : next());
    Object.defineProperty(body, "nextSibling", { get, configurable: true });
  }
}
