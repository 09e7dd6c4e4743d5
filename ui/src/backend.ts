/** All that the window can ask of the app; the other side is src-tauri/src/commands.rs. */
import { Channel, invoke } from "@tauri-apps/api/core";
import type { Request, Status } from "@wire/control";

export interface AppState {
  /** Absent while no hub answers. */
  status: Status | null;
  /** Why none does, once that is known. */
  failure: string | null;
  hostsHub: boolean;
  startsAtLogin: boolean;
  /** What quitting would stop, while the user is being asked about it. */
  quitWouldStop: string[];
}

/** A row of `tabwire setup --json`. */
export interface Agent {
  id: string;
  name: string;
  path: string;
  installed: boolean;
  configured: boolean;
  problem?: string;
}

export const watchState = (listener: (state: AppState) => void) =>
  invoke<void>("watch_state", { channel: new Channel(listener) });
export const askHub = (request: Request) => invoke<unknown>("ask_hub", { request });
export const openDemo = () => invoke<void>("open_demo");
export const listAgents = () => invoke<Agent[]>("list_agents");
export const setUpAgent = (id: string, wanted: boolean) => invoke<void>("set_up_agent", { id, wanted });
export const setStartAtLogin = (wanted: boolean) => invoke<void>("set_start_at_login", { wanted });
export const askToQuit = () => invoke<void>("ask_to_quit");
export const answerQuit = (confirmed: boolean) => invoke<void>("answer_quit", { confirmed });
