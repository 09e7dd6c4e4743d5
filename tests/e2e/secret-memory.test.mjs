import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exported, printed, printingAgent } from "../corpus/channels.mjs";
import { madeUp } from "../corpus/made-up.mjs";
import { eventually, useWorld } from "../harness/index.mjs";
import { PANEL_ON } from "../harness/panel.mjs";
import { wirePage } from "../harness/wire.mjs";

const world = await useWorld();
const agent = await printingAgent(world);
const { base62 } = madeUp(11);

test("stored text is rewritten when a secret is learned, so that forgetting it exposes nothing", async (t) => {
  const secret = base62(20);
  const tokens = Array.from({ length: 1200 }, () => ({ access_token: base62(20) }));
  const routes = {
    "/tokens": (request, response) =>
      response.end(JSON.stringify(tokens.slice(request.url.split("?")[1]).slice(0, 100))),
  };
  const page = await world.page(PANEL_ON, { routes, t });
  await page.evaluate((secret) => console.log(`about to use ${secret}`), secret);
  assert.match(await printed(agent, `about to use ${secret}`), new RegExp(secret));
  await agent.call("show_user", { text: `Is ${secret} yours?` });
  await page.evaluate(async (secret) => {
    await fetch("/tokens?0", { headers: { "x-api-key": secret } });
    for (let at = 100; at < 1200; at += 100) await (await fetch(`/tokens?${at}`)).text();
  }, secret);

  for (const [tool, args] of [
    ["get_console_logs"],
    ["get_timeline", { types: ["console", "process"] }],
    ["proc", { action: "output", id: "print" }],
  ]) {
    assert.match((await agent.call(tool, args)).text, /about to use \[redacted:key:20ch:/, tool);
  }
  assert.ok(!(await exported(agent)).includes(secret));
  const inbox = join(world.home, "inbox");
  const kept = () => readdirSync(inbox, { recursive: true }).filter((file) => file.endsWith(".json"));
  await eventually(() => kept().some((file) => readFileSync(join(inbox, file), "utf8").includes("Is [redacted:key")));
});

test("filters see only redacted text", async (t) => {
  const [secret, key] = [base62(20), `${"gh"}p_${base62(36)}`];
  const page = await world.page(
    `<p>Your key: <code>${key}</code></p><a href="#">${secret}</a><input aria-label="Copy" value="${secret}">
     <p id="commit">da39a3ee5e6b4b0d3255</p>`,
    { t },
  );
  await printed(agent, `using ${secret}`);
  await page.evaluate(async (secret) => {
    console.log(`using ${secret}`);
    await fetch(`/missing/${secret}`);
    await fetch("/missing", { headers: { authorization: `Bearer ${secret}` } });
  }, secret);

  const start = secret.slice(0, 7);
  assert.deepEqual(await agent.json("get_console_logs", { match: start }), []);
  assert.deepEqual(await agent.json("get_network_requests", { filter: start }), []);
  assert.match((await agent.call("get_timeline", { match: start })).text, /^No entries/);
  assert.equal((await agent.json("proc", { action: "output", id: "print", match: start })).output, "");
  assert.match((await agent.call("snapshot", { find: start })).text, /^No line has/);
  for (const text of [start, key.slice(0, 9), `key: ${key.slice(0, 6)}`]) {
    assert.deepEqual(await agent.json("query_dom", { selector: `text=${text}` }), [], text);
    assert.match(await agent.error("wait_for", { text, timeout: 200 }), /has not shown/);
  }
  assert.match(
    await agent.error("click", { selector: `role=link[name="${start}"]`, timeout: 200 }),
    /No element matches/,
  );

  assert.equal((await agent.json("query_dom", { selector: "text=da39a3e" }))[0].id, "commit");
  await agent.call("wait_for", { text: "da39a3e" });
  await agent.call("click", { selector: "text=da39a3e" });
  assert.equal((await agent.json("get_console_logs", { match: "using [redacted" })).length, 1);
});

test("the filter of a page with Feedthrough's script finds no secret either", async () => {
  const page = await wirePage(world);
  page.serve(() => [{ ts: 0, level: "log", args: [{ password: "zebra-77" }] }]);
  const matching = (match) => agent.json("get_console_logs", { tab: page.welcome.tab, match });
  assert.deepEqual([(await matching("zebra")).length, (await matching("PASSWORD")).length], [0, 1]);
  page.socket.close();
});

test("a project's secrets change no other project's text", async () => {
  const other = await printingAgent(world, "other");
  const [, mark] = (await printed(agent, "DB_PASSWORD=shop-2031\nserving shop-2031")).match(/serving (\[.*?\])/);
  assert.match(await printed(other, "serving shop-2031"), /serving shop-2031/);
  assert.ok((await printed(other, "DB_PASSWORD=shop-2031")).includes(mark), "equal secrets have equal marks");
});

test("labels and other words under a credential's name are not remembered", async (t) => {
  const data = {
    changePassword: "Change password",
    password: "Mot de passe",
    errors: { password: ["Dieses Feld ist erforderlich."] },
    fromToken: "USDC",
    prevToken: "Punctuator",
    token: "color-blue-500",
  };
  const page = await world.page(
    '<button class="color-blue-500 Punctuator">Change password</button><label>Mot de passe</label> USDC development',
    { routes: { "/fr.json": JSON.stringify(data) }, t },
  );
  assert.doesNotMatch(await printed(agent, "DB_PASSWORD=development"), /development/);
  await page.evaluate(async () => console.log(await (await fetch("/fr.json")).json()));
  assert.deepEqual((await agent.json("get_console_logs"))[0].args, [data]);
  assert.equal((await agent.json("get_network_requests"))[0].responseBody, JSON.stringify(data));
  assert.doesNotMatch((await agent.call("get_html", { selector: "body" })).text, /redacted/);
});
