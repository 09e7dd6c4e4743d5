// The component state that an action changes, in whichever frameworks the page uses.

import type { StateReport } from "@wire/source";
import { quietly, stringify } from "../core/native";
import type { Inspector, WriteWatch } from "../frameworks/adapter";
import { loadedInspectors, loadInspectors } from "../frameworks/inspectors";

export interface StateWatch {
  /** Also watches the components around an element that is about to be acted on. */
  include(element: Element): Promise<void>;
  /** Must be called, whatever became of the action. */
  stop(): void;
  report(): StateReport | undefined;
}

export function watchState(): StateWatch {
  const watches = new Map<Inspector, WriteWatch | undefined>();
  let stopped = false;
  const start = (inspectors: Inspector[]): void => {
    for (const inspector of inspectors) {
      if (!stopped && !watches.has(inspector))
        watches.set(
          inspector,
          quietly(() => inspector.watchWrites?.()),
        );
    }
  };
  start(loadedInspectors());
  return {
    async include(element) {
      start(await loadInspectors(element));
      for (const watch of watches.values()) quietly(() => watch?.include(element));
    },
    stop() {
      stopped = true;
      for (const watch of watches.values()) quietly(() => watch?.stop?.());
    },
    report() {
      const reports = [...watches.values()].flatMap((watch) => quietly(() => watch?.report()) ?? []);
      const changes = reports.flatMap((report) => report.changes ?? []);
      const crashed = reports.find((report) => report.crashed)?.crashed;
      if (changes.length === 0 && !crashed) return undefined;
      return {
        crashed,
        changes: changes.filter(({ before, after }) => stringify(before) !== stringify(after)),
        memos: reports.flatMap((report) => report.memos ?? []),
      };
    },
  };
}
