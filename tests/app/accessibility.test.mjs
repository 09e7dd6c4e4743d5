import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useDesktop } from "./support/desktop.mjs";

for (const dark of [false, true]) {
  test(`axe finds nothing in any view in the ${dark ? "dark" : "light"} theme`, async (t) => {
    const desktop = await useDesktop(t);
    mkdirSync(join(desktop.userHome, ".cursor"));
    const window = await desktop.driveApp([], { dark });
    assert.equal(await window.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches), dark);
    const check = async (views) => {
      for (const [view, text] of Object.entries(views)) {
        await window.click(view);
        await window.shows(text);
        assert.deepEqual(await window.violations(), [], `${view}: ${text}`);
      }
    };
    await check({ "Get started": "Cursor", Sessions: "Nothing is connected", Origins: "No site has asked" });

    const agent = await desktop.agent();
    const site = await desktop.site({ "/": "<script>console.error('failed')</script>" });
    await desktop.open(site.url);
    await agent.call("proxy", { action: "start", target: site.url });
    await desktop.request({ method: "pauseTab", tab: (await desktop.open(site.url)).tab, paused: true });
    for (const decision of ["allow", "deny"]) {
      await desktop.request({ method: "decideOrigin", origin: `https://${decision}.example`, decision });
    }
    await desktop.visit(`http://asking.example:${site.port}`);
    await window.control("Always allow");
    await check({ Sessions: "Paused", Origins: "Denied", "Get started": "Cursor", Settings: "Redact secrets" });

    writeFileSync(join(desktop.home, "settings.json"), "{ oops");
    await check({ "Redact secrets": "cannot be read", Quit: "Quit Tabwire?" });
  });
}
