// Keeps the user's keys in the panel until the user leaves it. An agent's action needs the focus in the app, and the
// app may take the focus itself. Keys that arrive there meanwhile are hidden from the app and applied to the panel.

import { now, setTimer } from "../../core/native";
import { delay } from "../../core/turns";
import { isFrame } from "../../dom/tree";
import { isBrowserShortcut } from "../early-keys";
import { editWithKey, insertText, isTextField } from "./edit-field";
import { forward, isTab } from "./elements";
import type { Layer } from "./layer";

/** What a command needs of the page: to keep the focus throughout, to start with it, to test what is on top, or nothing. */
export type CommandNeed = "input" | "focus" | "hitTest" | "nothing";

/** A user whose last key is older than this, and whose field is empty, is not writing. */
const WRITING_PAUSE_MS = 3000;
const LONGEST_COMPOSITION_WAIT_MS = 3000;

export class KeyboardGuard {
  private readonly running: CommandNeed[] = [];
  /** The keys that went down for the panel. Their release is the panel's too, wherever the focus is by then. */
  private readonly keysDown = new Set<string>();
  private lastKeyAt = 0;
  private wasModal = false;
  private composition: Promise<void> | undefined;
  private endComposition: (() => void) | undefined;

  constructor(private readonly layer: Layer) {}

  /** Whether losing the focus now would interrupt the user. */
  get isInUse(): boolean {
    const { userFocus, hasOverlay } = this.layer;
    if (hasOverlay) return true;
    return isTextField(userFocus) && (userFocus.value !== "" || now() - this.lastKeyAt < WRITING_PAUSE_MS);
  }

  async beginCommand(asked: CommandNeed): Promise<() => void> {
    const { layer } = this;
    const need = asked === "hitTest" && !layer.isModal ? "nothing" : asked;
    // Moving the focus would commit the half-written word of an input method.
    if (need !== "nothing" && this.composition) {
      await Promise.race([this.composition, delay(LONGEST_COMPOSITION_WAIT_MS)]);
    }
    this.forgetUnusedFocus();
    this.running.push(need);
    layer.isFocusLocked = this.running.includes("input");
    if (need !== "nothing") {
      this.wasModal ||= layer.isModal;
      layer.focusApp();
    }
    return () => {
      this.forgetUnusedFocus();
      this.running.splice(this.running.indexOf(need), 1);
      layer.isFocusLocked = this.running.includes("input");
      this.restoreFocus();
    };
  }

  /** Takes a trusted event of any type. Returns whether it is the panel's; nothing if that is not the keyboard's to say. */
  handle(event: Event): boolean | undefined {
    const isInPanel = event.target === this.layer.host;
    const { code } = event as KeyboardEvent;
    switch (event.type) {
      case "keyup": {
        const isOwn = this.keysDown.delete(code);
        // Releasing the space bar presses the focused button.
        if (isOwn && !isInPanel) event.preventDefault();
        return isOwn;
      }
      case "keydown": {
        const isOwn = isInPanel || this.redirect(event);
        if (isOwn) this.noteKey(event as KeyboardEvent, isInPanel);
        else this.keysDown.delete(code);
        return isOwn;
      }
      case "keypress":
      case "paste":
      case "beforeinput":
        return isInPanel || this.redirect(event);
      case "compositionstart":
        if (isInPanel) this.composition = new Promise((resolve) => (this.endComposition = resolve));
        break;
      case "compositionend":
        this.endComposition?.();
        this.composition = undefined;
        break;
      case "focusout":
        if (isInPanel && !this.layer.isMovingFocus) setTimer(() => this.afterFocusLoss());
    }
    return undefined;
  }

  /** For a key that the panel took by itself, such as its shortcut. */
  noteKey(event: KeyboardEvent, isInPanel = false): void {
    this.keysDown.add(event.code);
    this.lastKeyAt = now();
    if (isInPanel) this.layer.noteUserFocus();
    // Tab may leave the panel. If it stays inside, the next `focusin` says so.
    if (isInPanel && isTab(event) && !this.layer.hasOverlay) this.layer.userFocus = undefined;
  }

  /** Gives the panel a key that the browser sent elsewhere. */
  applyKey(event: KeyboardEvent): void {
    const part = this.layer.userFocus;
    if (!part) return;
    if (isTextField(part) && editWithKey(part, event)) event.preventDefault();
    else if (event.type === "keydown") forward(event, part);
    // Cut, undo and redo would edit the app's field.
    if (!isBrowserShortcut(event) || /^[xyz]$/i.test(event.key)) event.preventDefault();
  }

  /** Returns whether the event, which went to the app, was meant for the panel. */
  private redirect(event: Event): boolean {
    const { layer } = this;
    this.forgetUnusedFocus();
    const part = layer.userFocus;
    if (!part) return false;
    if (event.type.startsWith("key")) {
      const key = event as KeyboardEvent;
      // Only the browser can compose, so the field needs the real focus even during an agent's input.
      if (key.keyCode === 229 || key.key === "Dead") layer.isFocusLocked = false;
      else this.applyKey(key);
    } else {
      const { inputType, data, clipboardData } = event as InputEvent & ClipboardEvent;
      // WebKit also fires a trusted `beforeinput` for the text that an agent enters.
      if (event.type === "beforeinput" && (layer.isFocusLocked || inputType !== "insertText")) return false;
      event.preventDefault();
      if (isTextField(part)) insertText(part, data ?? clipboardData?.getData("text/plain") ?? "");
    }
    if (layer.userFocus) layer.focus(layer.userFocus);
    return true;
  }

  private afterFocusLoss(): void {
    this.forgetUnusedFocus();
    this.restoreFocus();
  }

  /** The app may keep a focus that it took by itself from an idle panel. So may a frame that the user clicked. */
  private forgetUnusedFocus(): void {
    if (this.layer.hasFocus) return;
    if (hasClickedForeignFrame() || (this.running.length === 0 && !this.isInUse)) this.layer.userFocus = undefined;
  }

  private restoreFocus(): void {
    const { layer } = this;
    if (this.running.some((need) => need !== "nothing")) return;
    if (layer.userFocus && !layer.hasFocus) {
      // A modal that the app has just opened keeps the focus, unless that interrupts the user.
      layer.focus(layer.userFocus, { aboveModal: this.wasModal || this.isInUse });
      if (!layer.hasFocus) layer.userFocus = undefined;
    }
    this.wasModal = false;
  }
}

/** A frame of another origin hides the user's click, and shows only that the pointer is over it. */
function hasClickedForeignFrame(): boolean {
  const focused = document.activeElement;
  return focused !== null && isFrame(focused) && !focused.contentDocument && focused.matches(":hover");
}
