// A real notification daemon shows the request, and a click on it leads to the prompt.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../harness/index.mjs";
import { dial } from "../harness/wire.mjs";
import { useDesktop } from "./support/desktop.mjs";

test("a click on a notification opens the window and allows nothing, and an answer takes it down", async (t) => {
  const desktop = await useDesktop(t);
  desktop.spawn("dunst", [], { stdio: "ignore" });
  const dunst = (method, ...args) =>
    desktop.run(
      "gdbus",
      ...`call --session -d org.freedesktop.Notifications -o /org/freedesktop/Notifications -m ${method}`.split(" "),
      ...args,
    );
  const shows = (count) =>
    eventually(async () =>
      assert.equal(
        await dunst("org.freedesktop.DBus.Properties.Get", "org.dunstproject.cmd0", "displayedLength"),
        `(<uint32 ${count}>,)`,
      ),
    );
  await shows(0);
  desktop.startApp(["--hidden"]);
  await desktop.status();
  const ask = async (origin) => (await dial(desktop, { origin })).send({ type: "hello", url: origin });

  await ask("https://first.example");
  await shows(1);
  await desktop.request({ method: "decideOrigin", origin: "https://first.example", decision: "deny" });
  await shows(0);

  await ask("https://second.example");
  await shows(1);
  await desktop.closeWindow();
  await dunst("org.dunstproject.cmd0.NotificationAction", "0");
  await desktop.shownWindow();
  assert.equal((await desktop.status()).pendingOrigins[0].origin, "https://second.example");
});
