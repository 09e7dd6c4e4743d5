// The interfaces between the panel's three parts: the one that every page loads, the indicator, and the composer.

import type { Commands } from "@wire/commands";
import type { Welcome } from "@wire/link";
import type { PanelUpdate, ShowCommand } from "@wire/panel";

export interface PanelIndicator {
  /** Sees each input event before the app does. */
  intercept(event: Event): void;
  /** `undefined` means that the hub is gone. */
  connect(welcome: Welcome | undefined): void;
  receive(update: PanelUpdate): void;
  /** An agent's command is about to begin. Resolves, once it may, to what to call when it has ended. */
  beginCommand(action: keyof Commands): Promise<() => void>;
  show(command: ShowCommand): Promise<void>;
  /** What to leave for the tab's next document, as JSON: first without pictures, then whole. */
  save(): string[];
}

export interface Composer {
  readonly card: HTMLElement;
  focus(): void;
  connect(welcome: Welcome | undefined): void;
  receive(update: PanelUpdate): void;
  show(command: ShowCommand): Promise<void>;
  /** While the card is closed, the panel's marks and previews are off the page. */
  setOpen(open: boolean): void;
  /** The user has hidden the whole panel. */
  dismiss(): void;
  save(): unknown;
}
