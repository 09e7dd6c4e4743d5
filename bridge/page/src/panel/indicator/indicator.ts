// The small pill that names the session, shows when an agent acts, and opens the composer.

import type { Commands } from "@wire/commands";
import type { Welcome } from "@wire/link";
import type { PanelUpdate, ShowCommand } from "@wire/panel";
import { parse, setTimer, stringify } from "../../core/native";
import { rootsBelow } from "../../dom/tree";
import type { Composer, PanelIndicator } from "../contract";
import { takeEarlyKeys } from "../early-keys";
import { Dock, type Place } from "./dock";
import { button, CROSS, h, icon, on } from "./elements";
import styles from "./indicator.css";
import { InputFilter } from "./input-filter";
import { type CommandNeed, KeyboardGuard } from "./keyboard-guard";
import { Layer } from "./layer";

/** Any other command may test what is on top. */
const COMMAND_NEEDS: Partial<Record<keyof Commands, CommandNeed>> = {
  perform: "input",
  collect_when_settled: "focus",
  evaluate: "focus",
  snapshot: "focus",
  inspect: "focus",
  sync: "nothing",
  reach: "nothing",
  mock_network: "nothing",
  show_user: "nothing",
  wait_for: "nothing",
  get_page_info: "nothing",
  audit: "nothing",
  screenshot: "nothing",
};
const SHORTCUT = "Alt+Shift+K";
const FRAME_EVENTS = "keydown keyup keypress beforeinput paste focus blur focusin focusout pointerdown".split(" ");
/** Most commands take a few milliseconds, which nobody would see. */
const ACTIVITY_SHOWN_MS = 1200;
const SAVED_VERSION = 2;

type ComposerImport = () => Promise<{
  Card: new (layer: Layer, close: () => void, saved: unknown) => Composer;
}>;

interface Saved {
  version: number;
  place?: Place;
  dismissed?: boolean;
  open?: boolean;
  isWriting?: boolean;
  composer?: unknown;
}

export class Indicator implements PanelIndicator {
  private readonly layer = new Layer();
  private readonly keyboard = new KeyboardGuard(this.layer);
  private readonly inputFilter = new InputFilter(this.layer, this.keyboard);
  private readonly dock: Dock;
  private readonly label = h("span", { class: "label" });
  private readonly opener = button("Message the agent", "opener", () => this.pressOpener(), h("i", {}), this.label);
  private readonly pill = h("div", { class: "pill interactive" }, this.opener);
  private readonly saved: Saved;
  private welcome: Welcome | undefined;
  private composer: Composer | undefined;
  private loading: Promise<Composer> | undefined;
  private running = 0;

  constructor(
    private readonly importComposer: ComposerImport,
    json: string | undefined,
  ) {
    const saved: Saved | null = parse(json ?? "null");
    this.saved = saved?.version === SAVED_VERSION ? saved : { version: SAVED_VERSION };
    this.dock = new Dock(this.saved.place);
    this.dock.dragBy(this.pill);
    Object.assign(this.opener, { title: `Message the agent (${SHORTCUT})`, ariaKeyShortcuts: SHORTCUT });
    this.pill.append(button("Hide Tabwire in this tab", "dismiss", () => this.dismiss(), icon(CROSS)));
    this.dock.element.append(this.pill);
    this.layer.addStyles(styles);
    this.layer.container.append(this.dock.element);
    on(this.layer.container, "keydown", (event) => {
      if (event.key !== "Escape" || event.isComposing || event.defaultPrevented) return;
      event.preventDefault();
      this.close();
    });
    addEventListener("blur", () => this.listenInFrames());
    // Now, so that the user can still write when the hub has gone.
    this.importComposer().catch(() => {});
    if (this.saved.open || this.saved.composer) this.resume().catch(() => this.setOpen(false));
  }

  readonly intercept = (event: Event): void => {
    if (this.welcome?.panel !== false && isShortcut(event)) {
      event.stopImmediatePropagation();
      event.preventDefault();
      this.keyboard.noteKey(event);
      if (event.repeat) return;
      if (this.saved.open && this.layer.userFocus) this.close();
      else void this.openToWrite();
    } else this.inputFilter.intercept(event);
  };

  connect(welcome: Welcome | undefined): void {
    this.welcome = welcome;
    if (welcome?.panel === false) this.hide();
    else if (welcome && !this.saved.dismissed) this.layer.mount();
    this.label.textContent = labelFor(welcome);
    this.pill.classList.toggle("paired", Boolean(welcome?.name));
    this.pill.classList.toggle("paused", Boolean(welcome?.paused));
    this.composer?.connect(welcome);
  }

  receive(update: PanelUpdate): void {
    this.composer?.receive(update);
  }

  async beginCommand(action: keyof Commands): Promise<() => void> {
    const need = COMMAND_NEEDS[action] ?? "hitTest";
    if (need === "input" && this.layer.userFocus) this.listenInFrames();
    this.countCommands(1);
    const ended = await this.keyboard.beginCommand(need);
    return () => {
      ended();
      setTimer(() => this.countCommands(-1), ACTIVITY_SHOWN_MS);
    };
  }

  async show(command: ShowCommand): Promise<void> {
    await (await this.loadComposer()).show(command);
    this.open();
  }

  save(): string[] {
    const composer = this.composer ? this.composer.save() : this.saved.composer;
    const isWriting = this.saved.open && this.keyboard.isInUse;
    const saved: Saved = { ...this.saved, place: this.dock.place, isWriting, composer };
    return [stringify(saved, (key, value) => (key === "data" ? "" : value)), stringify(saved)];
  }

  /** Carries on from the tab's last document, with the keys that the user has typed since. */
  private async resume(): Promise<void> {
    const composer = await this.loadComposer();
    const keys = takeEarlyKeys();
    if (!keys) return;
    composer.focus();
    for (const key of keys) {
      this.keyboard.noteKey(key);
      this.keyboard.applyKey(key);
    }
  }

  /** Keys that go to a frame never pass the top window, and the frame may have no script of its own. */
  private listenInFrames(): void {
    for (const root of rootsBelow(document)) {
      const view = (root as Document).defaultView;
      for (const type of FRAME_EVENTS) view?.addEventListener(type, this.intercept, true);
    }
  }

  private countCommands(change: number): void {
    this.running += change;
    this.pill.classList.toggle("acting", this.running > 0);
  }

  private loadComposer(): Promise<Composer> {
    this.loading ??= this.importComposer().then(
      ({ Card }) => {
        const composer = new Card(this.layer, () => this.close(), this.saved.composer);
        this.composer = composer;
        this.dock.element.prepend(composer.card);
        composer.connect(this.welcome);
        this.setOpen(Boolean(this.saved.open));
        return composer;
      },
      (error) => {
        this.loading = undefined;
        throw error;
      },
    );
    return this.loading;
  }

  private pressOpener(): void {
    if (this.dock.wasDragged) return;
    if (this.saved.open) this.close();
    else void this.openToWrite();
  }

  private async openToWrite(): Promise<void> {
    const composer = await this.loadComposer().catch(() => undefined);
    if (composer) {
      this.open();
      composer.focus();
    } else this.label.textContent = this.welcome ? "Reload the page" : "Start Tabwire first";
  }

  private open(): void {
    this.saved.dismissed = false;
    this.layer.mount();
    this.setOpen(true);
  }

  private close(): void {
    // First, while the focus is still in the card: hiding it would send the focus to <body>.
    this.layer.releasePage();
    this.setOpen(false);
  }

  private setOpen(open: boolean): void {
    this.saved.open = open;
    this.opener.ariaExpanded = String(open);
    this.composer?.setOpen(open);
  }

  private dismiss(): void {
    this.saved.dismissed = true;
    this.composer?.dismiss();
    this.hide();
  }

  private hide(): void {
    this.close();
    this.layer.unmount();
  }
}

function labelFor(welcome: Welcome | undefined): string {
  if (!welcome) return "Offline";
  return welcome.paused ? "Paused" : (welcome.name ?? "No agent");
}

/** With Option held, a Mac reports another character, so the key's position counts too. */
function isShortcut(event: Event): event is KeyboardEvent {
  const { type, isTrusted, altKey, shiftKey, ctrlKey, metaKey, key, code } = event as KeyboardEvent;
  if (type !== "keydown" || !isTrusted || !altKey || !shiftKey || ctrlKey || metaKey) return false;
  return /^[a-z]$/i.test(key) ? key.toUpperCase() === "K" : code === "KeyK";
}
