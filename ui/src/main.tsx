import { render } from "preact";
import { App } from "./app";
import { listAgents, watchState } from "./backend";
import { ignoreRepeatedPresses } from "./parts/single-press";

ignoreRepeatedPresses();

// The agents decide which view opens first. If they cannot be listed, the first-run view says why.
const isSetUp = listAgents().then(
  (agents) => agents.some((agent) => agent.configured),
  () => false,
);
watchState(async (state) => render(<App state={state} isSetUp={await isSetUp} />, document.body));

// The web view's own menu, with Back and Reload, is of use only for editing and copying text.
addEventListener("contextmenu", (event) => {
  if (!(event.target instanceof HTMLInputElement) && getSelection()?.isCollapsed) event.preventDefault();
});
