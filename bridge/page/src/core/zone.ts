// zone.js patches the browser's asynchronous functions, and Angular checks the whole app after any callback that was
// scheduled in its zone. Tabwire's work must schedule none there.

interface Zone {
  run<T>(work: () => T): T;
}

const patched = window as unknown as Record<string, unknown> & { Zone?: { root?: Zone; current?: Zone } };

/** Whether the stack now holds the frames of `Zone.run`, between two of Tabwire's. */
let hasLeftZone = false;

/** A global as it was before zone.js. */
export function unpatched<Name extends keyof typeof window>(name: Name): (typeof window)[Name] {
  return (patched[`__zone_symbol__${name}`] as (typeof window)[Name] | undefined) ?? window[name];
}

export function outsideZone<T>(work: () => T): T {
  const root = patched.Zone?.root;
  if (!root || patched.Zone?.current === root) return work();
  const before = hasLeftZone;
  hasLeftZone = true;
  try {
    return root.run(work);
  } finally {
    hasLeftZone = before;
  }
}

/** Drops the frames that `outsideZone` put on top of the app's. */
export function withoutZoneFrames(frames: string[], isOwn: (frame: string) => boolean): string[] {
  if (!hasLeftZone) return frames;
  const first = frames.findIndex((frame) => !isOwn(frame));
  return frames.slice(
    Math.max(
      0,
      frames.findIndex((frame, index) => index > first && isOwn(frame)),
    ),
  );
}
