// Each session's live changes to the page, and how to take them back without disturbing another session's.

/** Takes the change back, unless the app has since overwritten it. Says whether it did. */
export type Undo = () => boolean;

interface Override {
  session: string;
  element: Element;
  apply: () => Undo;
  undo: Undo;
}

let overrides: Override[] = [];
const resetListeners: ((session: string) => number)[] = [];

/** Joins `reset_overrides`: the listener undoes that session's changes and returns how many there were. */
export function onResetOverrides(listener: (session: string) => number): void {
  resetListeners.push(listener);
}

export function override(session: string, element: Element, apply: () => Undo): void {
  overrides.push({ session, element, apply, undo: apply() });
}

/** Other sessions' changes to the same elements may be newer, so all are undone and theirs are applied again. */
export function resetOverrides(session: string): number {
  const isOwn = (change: Override): boolean => change.session === session;
  const touched = new Set(overrides.filter(isOwn).map(({ element }) => element));
  const affected = overrides.filter(({ element }) => touched.has(element));
  const undone = affected.reverse().filter(({ undo }) => undo());
  overrides = overrides.filter(({ element }) => !touched.has(element));
  for (const change of undone.reverse()) if (!isOwn(change)) override(change.session, change.element, change.apply);
  return resetListeners.reduce((count, listener) => count + listener(session), undone.filter(isOwn).length);
}
