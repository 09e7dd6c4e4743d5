// Keeps the panel's input from the app, so that no shortcut fires, no menu closes and no focus trap takes the focus.
// The browser's default actions, such as typing and focusing, still happen.

import { forward } from "./elements";
import type { KeyboardGuard } from "./keyboard-guard";
import type { Layer } from "./layer";

const ENDS_A_PRESS = /up$|click$|cancel$|^contextmenu$/;
const FOCUS_EVENT = /^(focus|blur)/;

export class InputFilter {
  /** Where in the panel the last press began; nothing if it began in the app. */
  private pressed: Element | undefined;

  constructor(
    private readonly layer: Layer,
    private readonly keyboard: KeyboardGuard,
  ) {}

  intercept(event: Event): void {
    const { layer } = this;
    const { type, isTrusted } = event;
    const isInPanel = event.target === layer.host;
    if (type === "keydown" && !isInPanel) this.pressed = undefined;
    const isOwnKey = isTrusted ? this.keyboard.handle(event) : undefined;
    if (isOwnKey === false) return;
    if (isOwnKey && !isInPanel) event.stopImmediatePropagation();
    else if (FOCUS_EVENT.test(type)) this.interceptFocus(event as FocusEvent);
    else if (event.currentTarget !== window) {
      if (type === "pointerdown" && isTrusted) layer.userFocus = undefined;
    }
    // The keyboard also clicks, with a `detail` of 0.
    else if (event instanceof MouseEvent && isTrusted && (type !== "click" || event.detail > 0)) {
      if (layer.host.isConnected) this.interceptPointer(event);
    } else if (isInPanel) {
      event.stopImmediatePropagation();
      const focused = layer.root.activeElement;
      if (focused && isTrusted) forward(event, focused);
    }
  }

  /** To the app, its element keeps the focus while the user is in the panel. */
  private interceptFocus(event: FocusEvent): void {
    const { layer } = this;
    const element = event.composedPath()[0] as HTMLElement;
    const isInPanel = event.target === layer.host;
    const isWithPanel = event.relatedTarget === layer.host;
    const isLoss = event.type === "blur" || event.type === "focusout";
    if (isInPanel && !isLoss) layer.noteUserFocus();
    if (isWithPanel && isLoss) layer.appFocus = element;
    if (isInPanel || layer.isMovingFocus || (isWithPanel && element === layer.appFocus))
      event.stopImmediatePropagation();
  }

  private interceptPointer(event: MouseEvent): void {
    const { type } = event;
    // All events of a press go to where it began.
    const continues = type !== "pointerdown" && (event.buttons > 0 || ENDS_A_PRESS.test(type));
    // A screen reader may click with no press.
    if (type === "click" && event.target === this.layer.host) this.pressed ??= this.partAt(event);
    const target = continues ? this.pressed : this.partUnder(event);
    if (type === "pointerdown") this.beginPress(target);
    if (!target) return;
    event.stopImmediatePropagation();
    const wouldTakeFocus = type === "mousedown" && this.layer.isFocusLocked;
    if (event.target !== this.layer.host || wouldTakeFocus) event.preventDefault();
    if (target.localName === "dialog") this.pointAtApp(event);
    else if (type !== "click" || this.partAt(event)?.closest("button") === target.closest("button")) {
      forward(event, target);
    }
  }

  private beginPress(target: Element | undefined): void {
    this.pressed = target;
    if (target) this.layer.noteAppFocus();
    if (!target || this.layer.isFocusLocked)
      this.layer.userFocus = target?.closest<HTMLElement>("textarea,input,button,[tabindex]") ?? undefined;
  }

  private partUnder(event: MouseEvent): Element | undefined {
    if (event.target === this.layer.host) return this.partAt(event);
    if (!/^pointer(move|down)$/.test(event.type) || document.fullscreenElement || !this.covers(event)) return undefined;
    // The pointer is on the panel and the event went past it, so the app has a native modal open.
    this.layer.becomeModal();
    return this.partAt(event);
  }

  private partAt({ clientX, clientY }: MouseEvent): Element | undefined {
    const found = this.layer.root.elementFromPoint(clientX, clientY);
    return found && this.layer.root.contains(found) ? found : undefined;
  }

  private covers({ clientX: x, clientY: y }: MouseEvent): boolean {
    return [...this.layer.container.querySelectorAll(".interactive")].some((part) => {
      // The margin keeps clear of rounded corners, where the pointer does pass.
      const margin = 6;
      const { left, top, right, bottom } = part.getBoundingClientRect();
      return x > left + margin && x < right - margin && y > top + margin && y < bottom - margin;
    });
  }

  /** The pointer is beside the modal panel. A user who is writing keeps the panel until they press there. */
  private pointAtApp({ type }: MouseEvent): void {
    const writing = this.layer.root.activeElement?.localName === "textarea";
    if (type === "click" || (type === "pointermove" && !writing)) this.layer.releasePage();
  }
}
