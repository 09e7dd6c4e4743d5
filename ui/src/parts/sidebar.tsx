import { type AppState, askToQuit } from "../backend";
import { count } from "../format";
import { Button } from "./controls";
import { Icon, type IconName } from "./icon";

export const VIEWS = ["Sessions", "Origins", "Settings", "Get started"] as const;
export type View = (typeof VIEWS)[number];

const ICONS: Record<View, IconName> = {
  Sessions: "agent",
  Origins: "globe",
  Settings: "sliders",
  "Get started": "flag",
};

export function Sidebar({ state, view, show }: { state: AppState; view: View; show: (view: View) => void }) {
  const { status } = state;
  const [sessions, waiting, tabs] = [status?.sessions, status?.pendingOrigins, status?.tabs].map((all) => all?.length);
  return (
    <header class="sidebar">
      <p class="brand">Tabwire</p>
      <nav>
        {VIEWS.map((name) => (
          <button key={name} type="button" aria-current={name === view && "page"} onClick={() => show(name)}>
            <Icon name={ICONS[name]} />
            <span class="grow">{name}</span>
            {name === "Sessions" && !!sessions && <span class="muted">{sessions}</span>}
            {name === "Origins" && !!waiting && <span class="badge warning">{waiting}</span>}
          </button>
        ))}
      </nav>
      <p class="health" role="status">
        <span class={`dot ${state.failure ? "failed" : tabs ? "live" : ""}`} />
        {status ? `${tabs ? count(tabs, "tab") : "No tab"} connected` : "No hub"}
      </p>
      <Button kind="quiet" icon="power" does={askToQuit}>
        Quit
      </Button>
    </header>
  );
}
