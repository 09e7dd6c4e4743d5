// The panel comes in three bundles that share no state: the page script, the indicator, and the composer.
// These are the interfaces between them.

import type { Welcome } from "@wire/link";
import type { PanelUpdate, ShowCommand } from "@wire/panel";
import type { loadModule } from "../core/lazy";
import type { send } from "../core/link";
import type { emit } from "../core/outbox";
import type { findOne } from "../dom/find";
import type { getHtml } from "../read/query";
import type { drawArea } from "../read/screenshot";
import type { ownersOf } from "../source/explain";

/** The page script's functions that depend on its state. */
export interface Services {
  send: typeof send;
  emit: typeof emit;
  loadModule: typeof loadModule;
  findOne: typeof findOne;
  getHtml: typeof getHtml;
  ownersOf: typeof ownersOf;
  drawArea: typeof drawArea;
}

export interface PanelIndicator {
  /** Sees each input event before the app does. */
  intercept(event: Event): void;
  /** `undefined` means that the hub is gone. */
  connect(welcome: Welcome | undefined): void;
  receive(update: PanelUpdate): void;
  /** An agent's command begins. Returns what to call when it has ended. */
  beginCommand(action: string): () => void;
  show(command: ShowCommand): Promise<void>;
  /** What to leave for the tab's next document, as JSON: first without pictures, then whole. */
  save(): string[];
}

export interface Composer {
  readonly card: HTMLElement;
  focus(): void;
  connect(welcome: Welcome | undefined): void;
  receive(update: PanelUpdate): void;
  show(command: ShowCommand): void;
  /** Takes all of the panel's marks and previews off the page. */
  clearPage(): void;
  save(): unknown;
}
