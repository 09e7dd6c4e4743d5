import type { Crash, Request, Status } from "@wire/control";
import { askHub } from "../backend";
import { folderName } from "../format";
import { Group } from "../parts/blocks";
import { Button } from "../parts/controls";

export function Servers({ status }: { status: Status }) {
  return (
    <Group title="Processes and proxies">
      {status.processes.map(({ id, project, command, pid, running, stopping, crash, url, inTerminal }) => (
        <Server
          key={`${project} ${id}`}
          name={command}
          project={project}
          stopping={stopping}
          crash={crash}
          facts={[running && url, running ? `pid ${pid}` : !crash && "ended", inTerminal && "in a terminal"]}
          stop={running ? { method: "stopProcess", project, id } : null}
        />
      ))}
      {status.proxies.map(({ id, project, target, url }) => (
        <Server
          key={id}
          name={url}
          project={project}
          facts={[`proxy of ${target}`]}
          stop={{ method: "stopProxy", id }}
        />
      ))}
    </Group>
  );
}

interface ServerProps {
  name: string;
  project: string | null;
  facts: (string | null | false)[];
  /** Absent once it has ended. */
  stop: Request | null;
  stopping?: boolean;
  crash?: Crash | null;
}

function Server({ name, project, facts, stop, stopping, crash }: ServerProps) {
  return (
    <li class="row">
      <span class={`dot ${stop ? "live" : ""} ${crash ? "failed" : ""}`} />
      <div class="grow">
        <p class="line">
          <span class="cut mono" title={name}>
            {name}
          </span>
          {crash && <span class="badge failed">Crashed with exit code {crash.exitCode}</span>}
        </p>
        <p class="facts">
          {[project && folderName(project), ...facts].map((fact) => fact && <bdi class="cut">{fact}</bdi>)}
        </p>
        {crash && crash.lastLines.length > 0 && <pre class="last-lines mono">{crash.lastLines.join("\n")}</pre>}
      </div>
      {stop && (
        <Button of={name} disabled={stopping} does={() => askHub(stop)}>
          {stopping ? "Stopping…" : "Stop"}
        </Button>
      )}
    </li>
  );
}
