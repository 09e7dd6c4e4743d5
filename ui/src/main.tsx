import { render } from "preact";
import { App } from "./app";
import { listAgents, watchState } from "./backend";

// The agents decide which view opens first. If they cannot be listed, the first-run view says why.
const isSetUp = listAgents().then(
  (agents) => agents.some((agent) => agent.configured),
  () => false,
);
watchState(async (state) => render(<App state={state} isSetUp={await isSetUp} />, document.body));
