import type { KnownOrigin, Status } from "@wire/control";
import type { ComponentChildren } from "preact";
import { askHub } from "../backend";
import { folderName } from "../format";
import { Empty, Group, Origin } from "../parts/blocks";
import { Button } from "../parts/controls";
import { attempt } from "../parts/failure";
import { decide } from "../parts/origin-prompt";

export function Origins({ status, review }: { status: Status; review: (origin: string) => void }) {
  const { pendingOrigins, postponedOrigins, origins, assignments, tabs, settings } = status;
  const waiting = [...pendingOrigins, ...postponedOrigins];
  const assignable = distinct([...tabs, ...assignments].map(({ origin }) => origin));
  const trusted = new Intl.ListFormat("en").format(["localhost", ...settings.hostSuffixes.map((end) => `*${end}`)]);
  const rule = <p class="muted">Pages on {trusted} connect at once. Any other site has to ask you first.</p>;
  if (waiting.length + origins.length + assignable.length === 0) {
    return (
      <Empty icon="globe" title="No site has asked to connect">
        {rule}
      </Empty>
    );
  }
  return (
    <>
      {rule}
      <Group title="Waiting">
        {waiting.map(({ origin }) => (
          <Row key={origin} origin={origin}>
            {(waiting.length > 1 || postponedOrigins.length > 0) && (
              <Button kind="quiet" of={origin} does={() => review(origin)}>
                Review
              </Button>
            )}
            <Button of={origin} does={() => decide(origin, "deny")}>
              Deny
            </Button>
          </Row>
        ))}
      </Group>
      <Group
        title="Allowed"
        help="Panel messages let you write to your agent from a site. Its own scripts then can too."
      >
        {origins.filter(({ standing }) => standing !== "denied").map(allowedRow)}
      </Group>
      <Group title="Denied">
        {origins
          .filter(({ standing }) => standing === "denied")
          .map(({ origin }) => (
            <Row key={origin} origin={origin}>
              <Button of={origin} does={() => decide(origin, "forget")}>
                Forget
              </Button>
            </Row>
          ))}
      </Group>
      <Group title="Projects" help="A tab goes to the project whose server it came from, unless you choose one.">
        {assignable.map((origin) => (
          <Row key={origin} origin={origin}>
            <ProjectChoice origin={origin} status={status} />
          </Row>
        ))}
      </Group>
    </>
  );
}

function Row({ origin, note, children }: { origin: string; note?: string; children: ComponentChildren }) {
  return (
    <li class="row">
      <div class="grow">
        <Origin origin={origin} />
        {note && <p class="facts">{note}</p>}
      </div>
      {children}
    </li>
  );
}

function allowedRow({ origin, standing, maySendMessages }: KnownOrigin) {
  return (
    <Row key={origin} origin={origin} note={standing === "allowed" ? "Always" : "Once, until the hub stops"}>
      <label class="check muted">
        <input
          type="checkbox"
          aria-label={`Panel messages from ${origin}`}
          checked={maySendMessages}
          onChange={() => attempt(() => askHub({ method: "allowMessages", origin, allowed: !maySendMessages }))}
        />
        Panel messages
      </label>
      <Button of={origin} does={() => decide(origin, "notNow")}>
        Revoke
      </Button>
    </Row>
  );
}

function ProjectChoice({ origin, status: { sessions, tabs, assignments } }: { origin: string; status: Status }) {
  const projects = distinct([...sessions, ...tabs, ...assignments].flatMap(({ project }) => project ?? []));
  const shortName = (project: string) =>
    projects.some((other) => other !== project && folderName(other) === folderName(project))
      ? project
      : folderName(project);
  const assign = (project: string) => askHub({ method: "assignOrigin", origin, project: project || null });
  return (
    <select
      aria-label={`Project of ${origin}`}
      value={assignments.find((assignment) => assignment.origin === origin)?.project ?? ""}
      onChange={({ currentTarget }) => attempt(() => assign(currentTarget.value))}
    >
      <option value="">Automatic</option>
      {projects.map((project) => (
        <option key={project} value={project}>
          {shortName(project)}
        </option>
      ))}
    </select>
  );
}

const distinct = (names: string[]) => [...new Set(names)].sort();
