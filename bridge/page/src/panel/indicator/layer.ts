// The root of the panel: one element after <body>, whose closed shadow root draws in the browser's top layer.

import { OWN_TAG } from "../../core/address";
import { NativeMutationObserver } from "../../core/native";
import { focusedElement } from "../../dom/tree";
import { h, sheetOf } from "./elements";

export class Layer {
  readonly host: HTMLElement = document.createElement(OWN_TAG);
  readonly root: ShadowRoot = this.host.attachShadow({ mode: "closed" });
  /** Covers the viewport and lets the pointer through. Being focusable, it keeps a stray click from blurring to <body>. */
  readonly container: HTMLElement = h("div", { class: "container", popover: "manual", tabindex: "-1" });
  /** The app's element that had the focus before the panel. */
  appFocus: HTMLElement | undefined;
  /** The part of the panel that the user's keys are meant for, also while the app has the real focus. */
  userFocus: HTMLElement | undefined;
  /** An agent is giving input, so the real focus must stay in the app. */
  isFocusLocked = false;
  /** The focus events of this moment are the panel's doing. */
  isMovingFocus = false;
  /** Unlike a field, an editor loses its caret with the focus. */
  private appCaret: Range | undefined;
  /** A native modal makes all else inert, but for a later modal. The panel opens this one to be usable above it. */
  private readonly dialog = h("dialog", { "aria-label": "Tabwire", tabindex: "-1" }, this.container);
  private readonly removals = new NativeMutationObserver(() => this.host.isConnected || this.mount());

  constructor() {
    this.root.append(this.dialog);
    document.addEventListener("toggle", ({ target }) => this.stayAbove(target as Element), true);
    this.root.addEventListener("focusin", () => this.noteUserFocus());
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

  get hasFocus(): boolean {
    return this.root.activeElement !== null;
  }

  get hasOverlay(): boolean {
    return this.container.classList.contains("overlaid");
  }

  noteUserFocus(): void {
    const focused = this.root.activeElement as HTMLElement | null;
    if (focused && focused !== this.dialog) this.userFocus = focused;
  }

  noteAppFocus(): void {
    if (this.hasFocus) return;
    const focused = focusedElement() as HTMLElement | null;
    const selection = focused?.isContentEditable ? focused.ownerDocument.getSelection() : null;
    this.appFocus = focused ?? undefined;
    this.appCaret = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  }

  /** Focuses a part of the panel, unseen by the app. */
  focus(part: HTMLElement, { aboveModal = true } = {}): void {
    this.userFocus = part;
    if (this.isFocusLocked) return;
    this.noteAppFocus();
    this.moveFocus(() => {
      part.focus({ preventScroll: true });
      // The browser refuses while the app has a native modal open.
      if (this.hasFocus || !aboveModal || !part.checkVisibility()) return;
      this.becomeModal();
      part.focus({ preventScroll: true });
    });
  }

  becomeModal(): void {
    this.noteAppFocus();
    this.moveFocus(() => {
      this.dialog.close();
      // Only for the moment: an element that is mounted with it takes the focus from the page.
      this.dialog.autofocus = true;
      this.dialog.showModal();
      this.dialog.autofocus = false;
      this.moveToTop();
    });
  }

  /** Ends the modal state and gives the real focus to the app. The user's keys are still meant for the panel. */
  focusApp(): void {
    if (!this.hasFocus && !this.isModal) return;
    this.noteUserFocus();
    const { appFocus, appCaret, userFocus } = this;
    this.moveFocus(() => {
      this.dialog.close();
      appFocus?.focus({ preventScroll: true });
      (this.root.activeElement as HTMLElement | null)?.blur();
      const selection = appCaret && appFocus?.ownerDocument.getSelection();
      selection?.removeAllRanges();
      if (appCaret) selection?.addRange(appCaret);
    });
    this.userFocus = userFocus;
  }

  /** The user leaves the panel. */
  releasePage(): void {
    this.focusApp();
    this.userFocus = undefined;
  }

  /** Runs a hit test on the app, which is inert while the panel is modal. */
  hitTestApp<T>(hitTest: () => T): T {
    if (!this.isModal) return hitTest();
    this.focusApp();
    try {
      return hitTest();
    } finally {
      this.becomeModal();
      if (this.userFocus) this.focus(this.userFocus);
    }
  }

  private moveFocus(move: () => void): void {
    const wasMoving = this.isMovingFocus;
    this.isMovingFocus = true;
    try {
      move();
    } finally {
      this.isMovingFocus = wasMoving;
    }
  }

  private moveToTop(): void {
    this.container.togglePopover(false);
    this.container.showPopover();
  }

  private stayAbove(toggled: Element): void {
    if (this.host.isConnected && toggled.matches(":modal,:popover-open")) this.moveFocus(() => this.moveToTop());
  }

  /** React 18 takes any node after <body> for a mismatch, and finds it through this property alone. */
  private hideFromHydration(body: HTMLElement): void {
    const next = (): Node | null => Reflect.get(Node.prototype, "nextSibling", body);
    const get = (): Node | null => (next() === this.host ? this.host.nextSibling : next());
    Object.defineProperty(body, "nextSibling", { get, configurable: true });
  }
}
