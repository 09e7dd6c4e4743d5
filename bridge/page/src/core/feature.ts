import type { Commands } from "@wire/commands";
import type { Realm } from "./native";

export interface CommandContext {
  /** For a handler that must send its result before it can return. */
  id: string;
  /** The asking session. Overrides and mocks are kept under it. */
  session: string;
  /** When the hub gives up. No step may start after it. */
  expires: number;
}

type Handler<Args, Output> = (args: Args, context: CommandContext) => Output | Promise<Output>;

/** Each returns its command's output, or throws an error that names the cause and the next step. */
export type Handlers = { [Name in keyof Commands]: Handler<Commands[Name][0], Commands[Name][1]> };

/** One part of the page script. All of its state lives in the top window. */
export interface Feature {
  /** Hooks into the top window, and into each same-origin frame that carries the script. */
  install?(realm: Realm): void;
  commands?: Partial<Handlers>;
}
