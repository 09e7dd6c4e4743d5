import { test } from "node:test";
import { surviveHubDeaths } from "../harness/faults.mjs";
import { eventually } from "../harness/index.mjs";
import { useDesktop } from "./support/desktop.mjs";

test("the app is killed in the middle of calls", async (t) => {
  const desktop = await useDesktop(t);
  await surviveHubDeaths(t, desktop, async () => {
    await desktop.cli(["stop"]);
    const app = desktop.startApp(["--hidden"]);
    await eventually(async () => (await desktop.status()).pid === app.pid);
  });
});
