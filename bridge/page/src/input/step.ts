// One step of an action, as the code that sends its input sees it.

import type { Field, Perform } from "@wire/acting";
import type { ChangeWatch } from "../effects/changes";
import type { Work } from "../effects/work";

export interface Step extends Perform {
  element: Element;
  work: Work;
  changes: ChangeWatch;
  /** Clicks as this step would, with its checks or without. */
  click(element: Element): Promise<void>;
}

/** A step that writes in a field returns it, and the way to read it back. */
export type Written = [field: Element, read: () => Field] | undefined;
