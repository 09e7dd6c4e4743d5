import type { SettingsStatus, Status } from "@wire/control";
import { useState } from "preact/hooks";
import { type AppState, askHub } from "../backend";
import { StartAtLogin, Switch } from "../parts/controls";

const change = (settings: Partial<Omit<SettingsStatus, "readable">>) =>
  askHub({ method: "changeSettings", hostSuffixes: null, redactSecrets: null, showPanel: null, ...settings });

export function Settings({ state, status }: { state: AppState; status: Status }) {
  const { settings, version, ports, pid } = status;
  return (
    <>
      <div class="card">
        <StartAtLogin state={state} />
        <Switch
          label="Redact secrets"
          on={settings.redactSecrets}
          change={(redactSecrets) => change({ redactSecrets })}
        >
          Agents get a short mark in place of each token, key and password.
        </Switch>
        <Switch label="Show the panel in pages" on={settings.showPanel} change={(showPanel) => change({ showPanel })}>
          The button from which you point at an element and message your agent.
        </Switch>
        <HostSuffixes saved={settings.hostSuffixes.join(", ")} readable={settings.readable} />
      </div>
      <dl class="about">
        <dt>Version</dt>
        <dd>{version}</dd>
        <dt>Hub</dt>
        <dd>
          {state.hostsHub ? "Runs in this app" : `Runs on its own (pid ${pid}); this app takes over when it stops`}
        </dd>
        <dt>Ports</dt>
        <dd>{ports.join(", ") || "None open"}</dd>
      </dl>
    </>
  );
}

function HostSuffixes({ saved, readable }: { saved: string; readable: boolean }) {
  const [draft, setDraft] = useState<string>();
  const [problem, setProblem] = useState("");
  const save = async (event: Event) => {
    event.preventDefault();
    try {
      // With nothing typed, the hub only reads the file again: it may hold more than is shown.
      await change(draft === undefined ? {} : { hostSuffixes: draft.split(/[\s,]+/).filter(Boolean) });
      setDraft(undefined);
      setProblem("");
    } catch (error) {
      setProblem(String(error));
    }
  };
  return (
    <form class="row" onSubmit={save}>
      <div class="grow">
        <label class="strong" for="suffixes">
          Host suffixes
        </label>
        <p class="muted" id="suffixes-help">
          Pages on hosts that end in one of these connect without asking, as localhost does.
        </p>
        <div class="buttons">
          <input
            id="suffixes"
            class="grow mono"
            value={draft ?? saved}
            placeholder={readable ? "None" : "Unknown until the file is mended"}
            disabled={!readable}
            maxLength={1000}
            spellcheck={false}
            aria-invalid={problem !== ""}
            aria-describedby="suffixes-help suffixes-problem"
            onInput={({ currentTarget }) => setDraft(currentTarget.value)}
          />
          <button type="submit" class={draft === undefined ? undefined : "primary"}>
            Save
          </button>
        </div>
        <p class="problem" id="suffixes-problem" aria-live="polite">
          {problem}
        </p>
      </div>
    </form>
  );
}
