// Runs the hub's commands.

import type { Command, CommandResult } from "@wire/link";
import type { Handlers } from "./feature";
import { now, quietly, stringify } from "./native";
import { AWAITING_REDACTION, forgetAnswers, latestAnswer } from "./redacted-text";

const handlers = new Map<string, Handlers[keyof Handlers]>();

let importCommands: (() => Promise<{ commands: Partial<Handlers> }>) | undefined;
let commandListener: ((action: keyof Handlers) => Promise<() => void> | undefined) | undefined;

/** Listens for each command, which starts once its promise resolves. The function that it resolves to runs at the end. */
export function onCommand(listener: typeof commandListener): void {
  commandListener = listener;
}

export function addCommands(commands: Partial<Handlers>): void {
  for (const [action, handler] of Object.entries(commands)) handlers.set(action, handler);
}

/** For the commands that no feature has. */
export function addLazyCommands(importer: typeof importCommands): void {
  importCommands = importer;
}

export async function loadLazyCommands(): Promise<void> {
  if (importCommands) addCommands((await importCommands()).commands);
}

/** A command that the hub has given up on never runs late. */
export async function runCommand(command: Command): Promise<CommandResult> {
  forgetAnswers();
  for (;;) {
    const earlier = latestAnswer();
    const result = await runOnce(command);
    // An action gives the error as its refusal.
    if (latestAnswer() === earlier || !stringify(result).includes(AWAITING_REDACTION)) return result;
    await latestAnswer();
  }
}

async function runOnce({ id, action, args, session, expires }: Command): Promise<CommandResult> {
  if (now() >= expires) return { commandId: id, ok: false, expiredAt: now() };
  const starting = commandListener?.(action as keyof Handlers);
  const ended = starting && (await starting.catch(() => undefined));
  try {
    if (!handlers.has(action)) await loadLazyCommands();
    if (now() >= expires) return { commandId: id, ok: false, expiredAt: now() };
    const handler = handlers.get(action);
    if (!handler) throw new Error(`This page's Tabwire script is too old for ${action}. Reload the page.`);
    return { commandId: id, ok: true, value: await handler(args as never, { id, session, expires }) };
  } catch (error) {
    return { commandId: id, ok: false, error: String((error as Error | null)?.message ?? error).slice(0, 8000) };
  } finally {
    if (ended) quietly(ended);
  }
}
