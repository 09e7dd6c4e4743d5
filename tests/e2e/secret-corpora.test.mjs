import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, exported, pageWith, printed, printingAgent, repliesAbout } from "../corpus/channels.mjs";
import { credentials } from "../corpus/credentials.mjs";
import * as heldOut from "../corpus/held-out.mjs";
import { shows } from "../corpus/made-up.mjs";
import { ordinary, translations } from "../corpus/ordinary.mjs";
import { useWorld } from "../harness/index.mjs";

const MARKS = /.{0,40}\[redacted:/g;

for (const [name, cases] of Object.entries({ credentials, "held-out credentials": heldOut.credentials })) {
  test(`none of the ${name} leaks`, async (t) => {
    const world = await useWorld(t);
    const replies = await repliesAbout(world, await printingAgent(world), cases);
    const leaks = cases.filter(({ secret }) => shows(replies, secret));
    t.diagnostic(`${leaks.length} of ${cases.length} leaked`);
    assert.deepEqual(leaks, []);
    const marks = new Set(replies.match(/\[redacted:\w+:\d+ch:\w+/g));
    assert.ok(marks.size >= cases.length, `only ${marks.size} marks, so some cases never reached the agent`);
  });
}

for (const [name, documents] of Object.entries({ "ordinary data": ordinary, "held-out data": heldOut.ordinary })) {
  test(`no reply about the ${name} changes`, async (t) => {
    const world = await useWorld(t);
    const agent = await printingAgent(world);
    const texts = documents.map(({ text }) => text);
    const page = await pageWith(
      world,
      texts.flatMap((text) => [
        { channel: "response", text },
        ...(/^\[/.test(text) ? [{ channel: "object", text: `[${text}]` }] : []),
      ]),
    );
    const records = (await exported(agent)).trim().split("\n").map(JSON.parse);
    const bodies = records.filter(({ type }) => type === "http").map(({ responseBody }) => responseBody);
    const changed = documents.filter(({ text }, index) => bodies[index] !== text).map(({ name }) => name);
    t.diagnostic(`${changed.length} of ${documents.length} changed, in ${Buffer.byteLength(texts.join(""))} bytes`);
    assert.deepEqual(
      records.flatMap((record) => JSON.stringify(record).match(MARKS) ?? []),
      [],
    );
    assert.deepEqual(changed, []);

    // Once all of it has passed through the hub, the page shows its labels and its design tokens.
    const labels = Object.values(translations).flatMap((messages) =>
      Object.entries(messages).flatMap(([key, label]) => (/password/i.test(key) ? [label] : [])),
    );
    await page.evaluate((labels) => {
      for (const label of labels) {
        const button = document.body.appendChild(document.createElement("button"));
        Object.assign(button, { textContent: label, className: "color-charts-red-300 USDC Identifier" });
      }
    }, labels);
    const replies = [
      await allPages(agent, "snapshot"),
      await allPages(agent, "get_html", { selector: "body" }),
      (await agent.call("get_network_requests")).text,
      (await agent.call("get_console_logs")).text,
      await printed(agent, texts.filter((_, index) => index % 10 === 0).join("\n")),
    ];
    assert.match(replies[0], /Modifier le mot de passe/);
    assert.equal(replies.join("\n").match(MARKS), null);
  });
}
