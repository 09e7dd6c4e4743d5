// The interfaces between the panel's three parts: the one that every page loads, the indicator, and the composer.

import type { Welcome } from "@wire/link";
import type { PanelUpdate, ShowCommand } from "@wire/panel";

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
