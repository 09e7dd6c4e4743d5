// 20 sessions and 200 real tabs, one of them logging as fast as it can.
import assert from "node:assert/strict";
import { startWorld } from "../harness/index.mjs";
import { megabytesOf, timed } from "./measure.mjs";

const FLOOD = `<script>
const { port1, port2 } = new MessageChannel();
let count = 0;
port1.onmessage = () => {
  for (let n = 0; n < 200; n++) console.log("flood", ++count, { text: "many words ".repeat(40) });
  port2.postMessage(0);
};
port2.postMessage(0);
</script>`;

export default async function crowd() {
  const world = await startWorld();
  try {
    const agents = [];
    const context = await (await world.browser()).newContext();
    for (let number = 0; number < 20; number++) {
      const agent = await world.agent({ cwd: world.project(`p${number}`) });
      const site = await world.site({ "/": `<h1>Session ${number}</h1>`, "/flood": FLOOD }, { port: agent.port });
      for (let tab = number === 0 ? 1 : 0; tab < 10; tab++) await (await context.newPage()).goto(site.url);
      agents.push(Object.assign(agent, { site, number }));
    }
    await world.statusWhere(({ tabs }) => tabs.length === 199);
    let turn = 0;
    const othersCalls = () =>
      timed(
        async () => {
          const agent = agents[1 + (turn++ % 19)];
          assert.equal((await agent.json("query_dom", { selector: "h1" }))[0].textContent, `Session ${agent.number}`);
        },
        { runs: 5000, budget: 8000 },
      );
    await othersCalls();
    const quiet = await othersCalls();
    // In a browser of its own, so that it shares no page's main thread.
    world.openPlainChromium(`${agents[0].site.url}/flood`);
    await world.tabAt(`${agents[0].site.url}/flood`);
    await othersCalls();
    const flooded = await othersCalls();
    assert.match((await agents[0].call("get_console_logs", { limit: 1 })).text, /flood/);
    return [
      { work: "A call among 20 sessions and 200 tabs", value: quiet, unit: "ms" },
      { work: "The same while one tab floods", value: flooded / quiet, unit: "×", target: 2 },
      { work: "The hub's RSS then", value: megabytesOf((await world.status()).pid), unit: "MB", target: 100 },
    ];
  } finally {
    await world.close();
  }
}
