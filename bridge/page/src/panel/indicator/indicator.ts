// The small pill that names the session, shows when an agent acts, and opens the composer.

import type { Welcome } from "@wire/link";
import type { PanelUpdate, ShowCommand } from "@wire/panel";
import type { Composer, PanelIndicator } from "../contract";
import { Dock, type Place } from "./dock";
import { button, CROSS, h, icon } from "./elements";
import styles from "./indicator.css";
import { InputFilter } from "./input-filter";
import { Layer } from "./layer";

/** Commands that neither use the focus nor test what is on top. */
const IGNORES_MODAL = /^(sync|show_user|wait_for|get_page_info|audit|screenshot)$/;
/** Commands that send input to the app, which must have the focus for it. */
const GIVES_INPUT = /^(perform|collect_when_settled)$/;
/** Most commands take a few milliseconds, which nobody would see. */
const ACTIVITY_SHOWN_MS = 1200;
const SAVED_VERSION = 1;

interface Saved {
  version: number;
  place?: Place;
  dismissed?: boolean;
  open?: boolean;
  composer?: unknown;
}

interface ComposerModule {
  Card: new (layer: Layer, close: () => void, saved: unknown) => Composer;
}

export class Indicator implements PanelIndicator {
  private readonly layer = new Layer();
  private readonly inputFilter = new InputFilter(this.layer);
  private readonly dock: Dock;
  private readonly label = h("span", { class: "label" });
  private readonly opener = button("Message the agent", "opener", () => this.toggle(), h("i", {}), this.label);
  private readonly pill = h("div", { class: "pill interactive" }, this.opener);
  private readonly saved: Saved;
  private welcome: Welcome | undefined;
  private composer: Composer | undefined;
  private loading: Promise<Composer> | undefined;
  private running = 0;

  constructor(
    private readonly importComposer: () => Promise<ComposerModule>,
    json: string | undefined,
  ) {
    const saved: Saved | null = JSON.parse(json ?? "null");
    this.saved = saved?.version === SAVED_VERSION ? saved : { version: SAVED_VERSION };
    this.dock = new Dock(this.saved.place);
    this.dock.dragBy(this.pill);
    this.pill.append(button("Hide Tabwire in this tab", "dismiss", () => this.dismiss(), icon(CROSS)));
    this.dock.element.append(this.pill);
    this.layer.addStyles(styles);
    this.layer.container.append(this.dock.element);
    if (this.saved.open || this.saved.composer) this.loadComposer().catch(() => this.setOpen(false));
  }

  intercept(event: Event): void {
    this.inputFilter.intercept(event);
  }

  connect(welcome: Welcome | undefined): void {
    this.welcome = welcome;
    if (welcome?.panel === false) this.hide();
    else if (welcome && !this.saved.dismissed) this.layer.mount();
    this.label.textContent = welcome ? (welcome.name ?? "No agent") : "Offline";
    this.pill.classList.toggle("paired", Boolean(welcome?.name));
    this.composer?.connect(welcome);
  }

  receive(update: PanelUpdate): void {
    this.composer?.receive(update);
  }

  beginCommand(action: string): () => void {
    const mustRelease = GIVES_INPUT.test(action) || (this.layer.isModal && !IGNORES_MODAL.test(action));
    const restore = mustRelease ? this.layer.releasePage() : undefined;
    this.countCommands(1);
    return () => {
      restore?.();
      setTimeout(() => this.countCommands(-1), ACTIVITY_SHOWN_MS);
    };
  }

  async show(command: ShowCommand): Promise<void> {
    (await this.loadComposer()).show(command);
    this.saved.dismissed = false;
    this.layer.mount();
    this.setOpen(true);
  }

  save(): string[] {
    const composer = this.composer ? this.composer.save() : this.saved.composer;
    const saved = { ...this.saved, place: this.dock.place, composer };
    return [JSON.stringify(saved, (key, value) => (key === "pictures" ? [] : value)), JSON.stringify(saved)];
  }

  private countCommands(change: number): void {
    this.running += change;
    this.pill.classList.toggle("acting", this.running > 0);
  }

  private loadComposer(): Promise<Composer> {
    this.loading ??= this.importComposer().then(
      ({ Card }) => {
        const composer = new Card(this.layer, () => this.setOpen(false), this.saved.composer);
        this.composer = composer;
        this.dock.element.prepend(composer.card);
        this.setOpen(Boolean(this.saved.open));
        composer.connect(this.welcome);
        return composer;
      },
      (error) => {
        this.loading = undefined;
        throw error;
      },
    );
    return this.loading;
  }

  private async toggle(): Promise<void> {
    if (this.dock.wasDragged) return;
    try {
      const composer = await this.loadComposer();
      this.setOpen(!this.saved.open);
      if (this.saved.open) composer.focus();
    } catch {
      this.label.textContent = "Start Tabwire, then reload";
    }
  }

  private setOpen(open: boolean): void {
    if (this.saved.open && !open) {
      this.composer?.clearPage();
      this.layer.releasePage();
    }
    this.saved.open = open;
    this.opener.ariaExpanded = String(open);
    if (this.composer) this.composer.card.hidden = !open;
  }

  private dismiss(): void {
    this.saved.dismissed = true;
    this.hide();
  }

  private hide(): void {
    this.setOpen(false);
    this.layer.unmount();
  }
}
