import type { Decision, PendingOrigin } from "@wire/control";
import { useEffect, useState } from "preact/hooks";
import { askHub } from "../backend";
import { Origin } from "./blocks";
import { Button } from "./controls";
import { Icon } from "./icon";

/** A page chooses when its prompt appears, so a click that was already on its way must not allow it. */
const ARMING_MILLISECONDS = 700;

export const decide = (origin: string, decision: Decision) => askHub({ method: "decideOrigin", origin, decision });

interface PromptProps {
  pending: PendingOrigin;
  /** How many more are waiting. */
  others: number;
  answered: () => void;
}

export function OriginPrompt({ pending: { origin, sessions }, others, answered }: PromptProps) {
  const answer = (decision: Decision) => () => decide(origin, decision).then(answered);
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);

  return (
    <section class="prompt" aria-labelledby="prompt-title">
      <Icon name="warning" />
      <div class="grow">
        <h2 id="prompt-title">
          <Origin origin={origin} /> asks to connect
        </h2>
        {origin.includes("xn--") && (
          <p class="strong">Its name has non-ASCII letters, shown as “xn--”. It may imitate a site that you know.</p>
        )}
        <p>
          {sessions.length > 0 ? <b>{sessions.join(", ")}</b> : "Any agent that you start"} could then read its pages,
          console and requests, and act there as you. What the site says reaches the agent, so allow only one that you
          trust.
        </p>
        <div class="buttons">
          <Button does={answer("notNow")}>Not now</Button>
          <Button does={answer("deny")}>Deny</Button>
          <Button disabled={!armed} does={answer("allowOnce")}>
            Allow once
          </Button>
          <Button disabled={!armed} does={answer("allow")}>
            Always allow
          </Button>
          {others > 0 && <span>{others} more waiting</span>}
        </div>
      </div>
    </section>
  );
}
