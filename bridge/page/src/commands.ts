// The commands that need nothing to be in place before the app runs. They load once an agent can address the tab.

import { actingCommands } from "./act";
import { audit } from "./audit/command";
import type { Handlers } from "./core/feature";
import { readingCommands } from "./read/commands";

export const commands: Partial<Handlers> = { ...readingCommands, ...actingCommands, audit };
