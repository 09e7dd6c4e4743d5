import type { Status } from "@wire/control";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Agent, type AppState, listAgents, openDemo, setUpAgent } from "../backend";
import { Notice } from "../parts/blocks";
import { Button, StartAtLogin } from "../parts/controls";
import { Icon } from "../parts/icon";

export function Start({ state, status }: { state: AppState; status: Status }) {
  const { sessions, tabs } = status;
  const [agents, setAgents] = useState<Agent[]>();
  const [failure, setFailure] = useState("");
  const refresh = () => listAgents().then(setAgents, (error) => setFailure(String(error)));
  useEffect(() => void refresh(), []);

  return (
    <>
      <ol class="steps">
        <Step
          title="Add Tabwire to your agent"
          done={sessions.length > 0 || !!agents?.some((agent) => agent.configured)}
        >
          {failure && <Notice>{failure}</Notice>}
          {agents && <Agents agents={agents} refresh={refresh} />}
        </Step>
        <Step title="Connect a tab" done={tabs.length > 0}>
          <Snippet name="the command" text="tabwire run -- npm run dev">
            In your project, start your dev server through Tabwire, and open the URL that it prints:
          </Snippet>
          {status.scriptTag && (
            <Snippet name="the script tag" text={status.scriptTag}>
              Or put this first in your page’s head. The tab goes to the agent of the project that serves it:
            </Snippet>
          )}
          <div class="buttons">
            <Button does={openDemo}>Open the demo</Button>
            <span class="muted">A small app with bugs to find, if you have none at hand.</span>
          </div>
        </Step>
        <Step title="Ask your agent" done={sessions.some(({ calls }) => calls.length > 0)}>
          <p class="muted">Restart it, then try: “Look at my open tab. What is failing, and where?”</p>
        </Step>
      </ol>
      <div class="card">
        <StartAtLogin state={state} />
      </div>
    </>
  );
}

function Step({ title, done, children }: { title: string; done: boolean; children: ComponentChildren }) {
  return (
    <li class={done ? "done" : undefined}>
      <span class="marker">{done && <Icon name="check" />}</span>
      <div class="grow">
        <h2>
          {title}
          {done && <span class="unseen"> (done)</span>}
        </h2>
        {children}
      </div>
    </li>
  );
}

function Agents({ agents, refresh }: { agents: Agent[]; refresh: () => Promise<void> }) {
  const isFound = ({ installed, configured }: Agent) => installed || configured;
  // Rows stay in the list that they began in, so that none jumps away from under the pointer.
  const [found] = useState(() => agents.filter(isFound).map(({ id }) => id));
  const row = ({ id, name, path, configured, problem }: Agent) => (
    <li class="row" key={id}>
      <div class="grow">
        <p class="line">
          <span class="strong" title={path}>
            {name}
          </span>
          {configured && <span class="badge live">Added</span>}
        </p>
        {problem && <p class="problem">{problem}</p>}
      </div>
      <Button
        kind={configured ? "quiet" : found.includes(id) ? "primary" : undefined}
        of={`Tabwire ${configured ? "from" : "to"} ${name}`}
        does={() => setUpAgent(id, !configured).finally(refresh)}
      >
        {configured ? "Remove" : "Add"}
      </Button>
    </li>
  );
  const others = agents.filter(({ id }) => !found.includes(id));
  return (
    <>
      {found.length > 0 && <ul class="card agents">{agents.filter(({ id }) => found.includes(id)).map(row)}</ul>}
      <details>
        <summary>{found.length > 0 ? "Other agents" : "No agent was found on this computer. Choose one"}</summary>
        {others.length > 0 && <ul class="card agents">{others.map(row)}</ul>}
        <p class="muted">
          Any other MCP client runs <code>tabwire mcp</code> over stdio.
        </p>
      </details>
    </>
  );
}

function Snippet({ name, text, children }: { name: string; text: string; children: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <>
      <p class="muted">{children}</p>
      <div class="card row snippet" aria-live="polite">
        <code class="grow">{text}</code>
        <Button kind="quiet" icon={copied === text ? "check" : "copy"} of={name} does={copy}>
          {copied === text ? "Copied" : "Copy"}
        </Button>
      </div>
    </>
  );
}
