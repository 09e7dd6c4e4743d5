import type { Request, Status } from "@wire/control";
import { askHub } from "../backend";
import { folderName } from "../format";
import { Group } from "../parts/blocks";
import { Button } from "../parts/controls";

export function Servers({ status }: { status: Status }) {
  return (
    <Group title="Processes and proxies">
      {status.processes.map(({ id, project, command, pid, running, url, inTerminal }) => (
        <Server
          key={`${project} ${id}`}
          name={command}
          project={project}
          facts={[url, running ? `pid ${pid}` : "ended", inTerminal && "in a terminal"]}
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
}

function Server({ name, project, facts, stop }: ServerProps) {
  return (
    <li class="row">
      <span class={`dot ${stop ? "live" : ""}`} />
      <div class="grow">
        <p class="cut mono" title={name}>
          {name}
        </p>
        <p class="facts">
          {[project && folderName(project), ...facts].map((fact) => fact && <bdi class="cut">{fact}</bdi>)}
        </p>
      </div>
      {stop && (
        <Button of={name} does={() => askHub(stop)}>
          Stop
        </Button>
      )}
    </li>
  );
}
