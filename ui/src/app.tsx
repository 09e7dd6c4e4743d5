import type { Status } from "@wire/control";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AppState } from "./backend";
import { Empty, Notice } from "./parts/blocks";
import { FailureToast } from "./parts/failure";
import { OriginPrompt } from "./parts/origin-prompt";
import { QuitDialog } from "./parts/quit-dialog";
import { Sidebar, VIEWS, type View } from "./parts/sidebar";
import { Origins } from "./views/origins";
import { Sessions } from "./views/sessions";
import { Settings } from "./views/settings";
import { Start } from "./views/start";

export function App({ state, isSetUp }: { state: AppState; isSetUp: boolean }) {
  const { status } = state;
  const [chosen, choose] = useState<View>();
  const [reviewed, review] = useState<string>();
  const opening = useRef<View | null>(null);
  if (status) opening.current ??= isSetUp || status.sessions.length > 0 ? "Sessions" : "Get started";
  const view = chosen ?? opening.current ?? "Sessions";
  const heading = useFocusFallback();

  useEffect(() => {
    const onKey = ({ ctrlKey, metaKey, key }: KeyboardEvent) => {
      const wanted = VIEWS[Number(key) - 1];
      if (wanted && (ctrlKey || metaKey)) choose(wanted);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const content = (status: Status) =>
    ({
      Sessions: <Sessions status={status} show={choose} />,
      Origins: <Origins status={status} review={review} />,
      Settings: <Settings state={state} status={status} />,
      "Get started": <Start state={state} status={status} />,
    })[view];

  const pending = status?.pendingOrigins ?? [];
  const waiting = [...pending, ...(status?.postponedOrigins ?? [])];
  const asking = waiting.find(({ origin }) => origin === reviewed) ?? pending[0];
  return (
    <>
      <Sidebar state={state} view={view} show={choose} />
      <main>
        <div aria-live="polite">
          {asking && (
            <OriginPrompt
              key={asking.origin}
              pending={asking}
              others={pending.filter((other) => other !== asking).length}
              answered={() => review(undefined)}
            />
          )}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section class="view" key={view} aria-labelledby="view-title" tabIndex={0}>
          <h1 id="view-title" ref={heading} tabIndex={-1}>
            {view}
          </h1>
          {status?.problems.map((problem) => (
            <Notice key={problem}>{problem}</Notice>
          ))}
          {status ? content(status) : <NoHub failure={state.failure} />}
        </section>
        <FailureToast />
      </main>
      {state.quitWouldStop.length > 0 && <QuitDialog running={state.quitWouldStop} />}
    </>
  );
}

function NoHub({ failure }: { failure: string | null }) {
  return failure ? (
    <Empty icon="warning" title="Tabwire cannot reach its hub">
      <p role="alert">{failure}</p>
    </Empty>
  ) : (
    <Empty icon="tab" title="Starting the hub…" />
  );
}

/** When the focused control leaves the page, the returned element takes the focus, so the keyboard keeps its place. */
function useFocusFallback() {
  const fallback = useRef<HTMLHeadingElement>(null);
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused && !focused.isConnected && document.activeElement === document.body) fallback.current?.focus();
  });
  return fallback;
}
