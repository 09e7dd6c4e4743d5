// Live previews, and how to take each session's back.

const resetListeners: ((session: string) => number)[] = [];

/** Joins `reset_overrides`: the listener undoes that session's changes and returns how many there were. */
export function onResetOverrides(listener: (session: string) => number): void {
  resetListeners.push(listener);
}
