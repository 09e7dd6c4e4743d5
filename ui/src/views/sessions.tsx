import type { CallStatus, SessionStatus, Status, TabStatus } from "@wire/control";
import { askHub } from "../backend";
import { clockTime, count, duration, folderName } from "../format";
import { Empty, Group } from "../parts/blocks";
import { Button } from "../parts/controls";
import { Icon } from "../parts/icon";
import type { View } from "../parts/sidebar";
import { Servers } from "./servers";

const CALLS_SHOWN = 5;

export function Sessions({ status, show }: { status: Status; show: (view: View) => void }) {
  const { sessions, tabs, processes, proxies } = status;
  if ([sessions, tabs, processes, proxies].every((all) => all.length === 0)) {
    return (
      <Empty icon="tab" title="Nothing is connected yet">
        <p>Each agent that uses Tabwire shows up here, with the browser tabs that it can see.</p>
        <Button kind="primary" does={() => show("Get started")}>
          Connect an agent and a tab
        </Button>
      </Empty>
    );
  }
  return (
    <>
      {sessions.map((session) => (
        <Session key={session.name} session={session} tabs={tabs.filter(({ id }) => session.tabs.includes(id))} />
      ))}
      <Group title="Tabs with no session" help="Their history is kept for the agent that you start next.">
        {tabs
          .filter((tab) => tab.sessions.length === 0)
          .map((tab) => (
            <Tab key={tab.id} tab={tab} active={false} />
          ))}
      </Group>
      <Servers status={status} />
    </>
  );
}

function Session({ session, tabs }: { session: SessionStatus; tabs: TabStatus[] }) {
  const { name, client, project, port, calls } = session;
  return (
    <article class="card" aria-label={name}>
      <header class="row">
        <div class="grow">
          <h2>{name}</h2>
          <p class="facts">
            {client && <bdi class="cut">{client}</bdi>}
            <bdi class="cut" title={project ?? undefined}>
              {project ? folderName(project) : "no project"}
            </bdi>
          </p>
        </div>
        <span class="badge">port {port}</span>
      </header>
      <ul>
        {tabs.map((tab) => (
          <Tab key={tab.id} tab={tab} active={tab.id === session.activeTab} />
        ))}
        {tabs.length === 0 && (
          <li class="row muted">
            <p>
              No tab yet. In this project, run <code>tabwire run -- npm run dev</code> and open its URL.
            </p>
          </li>
        )}
      </ul>
      {calls.length > 0 && (
        <ol class="calls" aria-label={`Latest calls of ${name}`}>
          {calls.slice(-CALLS_SHOWN).reverse().map(callRow)}
        </ol>
      )}
    </article>
  );
}

function Tab({ tab, active }: { tab: TabStatus; active: boolean }) {
  const { id, url, browser, errors, hidden, paused } = tab;
  const title = tab.title || "Untitled";
  return (
    <li class={`row tab ${paused ? "paused" : ""}`}>
      <Icon name="tab" />
      <div class="grow">
        <p class="line">
          <bdi class="cut strong" title={title}>
            {title}
          </bdi>
          {paused ? <span class="badge warning">Paused</span> : active && <span class="badge live">Active</span>}
          {errors > 0 && <span class="badge failed">{count(errors, "error")}</span>}
        </p>
        <p class="facts">
          <span class="cut" title={url}>
            {url}
          </span>
          <span>{browser}</span>
          {hidden && <span>in the background</span>}
        </p>
      </div>
      <Button
        kind="quiet"
        icon={paused ? "play" : "pause"}
        of={`access to ${title}`}
        does={() => askHub({ method: "pauseTab", tab: id, paused: !paused })}
      >
        {paused ? "Resume" : "Pause"}
      </Button>
    </li>
  );
}

function callRow({ ts, tool, target, milliseconds, failed }: CallStatus) {
  return (
    <li class="line">
      <span class="muted">{clockTime(ts)}</span>
      <span class="cut tool mono">{tool}</span>
      <bdi class="cut grow mono muted" title={target ?? undefined}>
        {target}
      </bdi>
      {failed && <span class="badge failed">failed</span>}
      <span class="muted">{duration(milliseconds)}</span>
    </li>
  );
}
