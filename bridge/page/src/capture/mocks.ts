// The stubs, delays and failures that sessions have asked for. They last across reloads, so that a page's first
// requests can be mocked too.

import type { Mock, MockCount } from "@wire/mocks";
import type { CommandContext } from "../core/feature";
import { carryOver } from "../core/handoff";
import { onWelcome } from "../core/link";
import { onResetOverrides } from "../core/overrides";

const MAX_MOCKS = 20;

type Owned = Mock & { session: string };

/** Newest first. */
let mocks: Owned[] = [];
/** While the user has paused the tab, no agent has a hand in its requests. */
let isPaused = false;

export function keepMocks(): void {
  carryOver(
    "mocks",
    () => ({ mocks, isPaused }),
    (kept) => {
      ({ mocks = [], isPaused } = kept);
    },
  );
  onWelcome((welcome) => {
    if (!welcome) return;
    isPaused = welcome.paused;
    // Once its session has ended, nobody would know of a mock, or be able to clear it.
    remove((mock) => !welcome.sessions.includes(mock.session));
  });
  onResetOverrides((session) => remove((mock) => mock.session === session));
}

function remove(isUnwanted: (mock: Owned) => boolean): number {
  const before = mocks.length;
  mocks = mocks.filter((mock) => !isUnwanted(mock));
  return before - mocks.length;
}

export function addMock(mock: Mock, { session }: CommandContext): MockCount {
  remove((other) => other.session === session && other.url === mock.url && other.method === mock.method);
  const active = mocks.filter((other) => other.session === session).length + 1;
  if (active > MAX_MOCKS) throw new Error(`This tab has ${MAX_MOCKS} mocks already. Clear them with reset_overrides.`);
  mocks.unshift({ ...mock, session });
  return { active };
}

/** Whether `url` holds the parts of `pattern` that its stars divide, in order. */
function matches(pattern: string, url: string): boolean {
  let at = 0;
  return pattern.split("*").every((part) => {
    const found = url.indexOf(part, at);
    at = found + part.length;
    return found >= 0;
  });
}

/** The newest mock for this request, which uses up one of its turns. */
export function takeMock(method: string, url: string): Mock | undefined {
  if (isPaused) return undefined;
  const mock = mocks.find((mock) => (mock.method ?? method) === method && matches(mock.url, url));
  if (mock?.times && --mock.times === 0) remove((other) => other === mock);
  return mock;
}
