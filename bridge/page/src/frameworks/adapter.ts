// What Tabwire needs of a framework or a store. Nothing outside this folder knows any by name.

import type { Owner, StateReport } from "@wire/source";
import type { Realm } from "../core/native";

/** The part that every page loads. It holds only what must be there first, or must answer synchronously. */
export interface FrameworkAdapter {
  /** Runs before the app's code, in each frame. */
  install?(realm: Realm): void;
  /** Whether the page uses the framework. `elements` are the element in question and its ancestors, if there is one. */
  detect?(elements: Element[]): boolean;
  /** Called only once `detect` holds. A store with no components has neither. */
  load?(): Promise<{ inspector: Inspector }>;
  /** The app's data inside one of the library's objects, else the object itself. It runs no getter. */
  dataOf?(value: object): unknown;
  /** For a `console.warn` of the framework's, the arguments to record instead. */
  readWarning?(args: unknown[]): unknown[] | undefined;
  /** The name and props of the component that threw the error which is being logged now. */
  crashedComponent?(): string | undefined;
  /** The stack of the app's code that wrote the element which is being rendered now. */
  renderingStack?(): string | undefined;
}

/** The part that loads on demand. */
export interface Inspector {
  /** The components around an element, innermost first, with props and state. Nothing if the framework did not make it. */
  ownersOf(element: Element): Owner[] | undefined;
  /** Starts to watch writes to state, for one action. */
  watchWrites?(): WriteWatch;
}

export interface WriteWatch {
  /** Names the action's target, for state that can be watched only around an element. */
  include(element: Element): void;
  stop?(): void;
  /** Called after `stop`. Its values have been through `preview`. */
  report(): Partial<StateReport>;
}
