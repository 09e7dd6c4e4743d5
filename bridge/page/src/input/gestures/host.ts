import type { GestureHost } from "../gesture-host";

/** The main script's pointer, selectors and checks. It sets them before the first gesture. */
export let host: GestureHost;

export function setHost(given: GestureHost): void {
  host = given;
}
