import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, ERAS, lineMatching, repository, useWorld } from "../harness/index.mjs";

/** `file:line` of the demo's one line that holds `text`. */
function placeOf(file, text) {
  const lines = readFileSync(join(repository, "bridge/hub/demo", file), "utf8").split("\n");
  return `${file}:${lines.findIndex((line) => line.includes(text)) + 1}`;
}

function assertHolds(reply, ...parts) {
  for (const part of parts) assert.ok(reply.includes(part), `No ${part} in: ${reply}`);
}

for (const era of ERAS) {
  test(`an agent finds each of the demo's bugs in one call (${era})`, async (t) => {
    const world = await useWorld(t);
    const BROWSER = join(world.folder, "browser");
    writeFileSync(BROWSER, '#!/bin/sh\necho "$1" > "$0.url"\n', { mode: 0o755 });
    const demo = world.spawn(binary, ["demo"], { env: { BROWSER } });
    const [, url] = await lineMatching(demo.stdout, /is at (\S+).*Then ask it.*Ctrl-C/s);
    const page = await world.open(url);
    assertHolds(await page.innerText("body"), "tabwire setup", "tabwire run -- npm run dev");
    assert.equal(readFileSync(`${BROWSER}.url`, "utf8").trim(), url);
    const [agent, other] = [await world.agent({ era }), await world.agent({ cwd: world.project("other") })];
    assert.equal((await other.json("get_page_info")).url, url);

    const sent = await agent.call("click", { selector: "text=Send invoice" });
    assertHolds(sent.text, "POST /api/invoices 422", '"amount":"120"', "must be a number", placeOf("app.js", "fetch("));
    assertHolds(await agent.error("click", { selector: "#export" }), "covered by span.toast-area", "style.css:");
    const reminded = await agent.call("click", { selector: "tbody tr:nth-child(2) button" });
    assertHolds(reminded.text, "TypeError", placeOf("app.js", "invoice.contact.email"));
    const label = await agent.call("inspect_element", { selector: "text=Awaiting payment" });
    assertHolds(label.text, placeOf("style.css", "max-width: 80px"));

    await world.killHub();
    assertHolds((await agent.call("click", { selector: "text=Remind" })).text, "Reminder sent");
  });
}
