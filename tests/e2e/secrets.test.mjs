import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();

const part = (claims) => Buffer.from(JSON.stringify(claims)).toString("base64url");
const SECRETS = {
  bearer: "bearer-7c1f0a9e42",
  apiKey: "key-55aa10bc77",
  query: "query-91d3e0f6ab",
  hash: "hash-08b7c6d5e4",
  json: 'json "pass" 4711',
  form: "form&pass 0815",
  typed: "typed-pass-2342",
  cookie: "cookie-3c4d5e6f70",
  jwt: `${part({ alg: "HS256" })}.${part({ sub: "ann", exp: 1_800_000_000 })}.c2lnbmVkLWluLWEtdGVzdA`,
};
/** A part of each that no escaping changes. */
const TELLTALES = /7c1f0a9e42|55aa10bc77|91d3e0f6ab|08b7c6d5e4|pass\W+4711|pass(\W|%20)0815|pass-2342|3c4d5e6f70|eyJ/;

const routes = {
  "/login": async (request, response) =>
    response
      .writeHead(401, { "content-type": "application/json" })
      .end(JSON.stringify({ youSent: await text(request) })),
};
const page = await world.page(`<input id="pw" type="password"><p id="shown"></p><button>Sign in</button>`, { routes });
await page.evaluate((secrets) => {
  // Logged before anything says that it is a secret.
  console.log(`about to use ${secrets.apiKey}`);
  document.querySelector("button").onclick = async () => {
    history.replaceState(null, "", `?token=${secrets.query}#access_token=${secrets.hash}`);
    const headers = { Authorization: `Bearer ${secrets.bearer}`, "X-API-Key": secrets.apiKey };
    await fetch(`/login?token=${secrets.query}`, {
      method: "POST",
      headers,
      body: JSON.stringify({ password: secrets.json }),
    });
    await fetch("/login", { method: "POST", body: new URLSearchParams({ user: "ann", password: secrets.form }) });
    console.error(new Error(`refused ${secrets.jwt}`), { cookie: `theme=dark; sid=${secrets.cookie}` });
    console.log("again", secrets.bearer, secrets.json, secrets.form);
    document.querySelector("p").textContent = `Signed in with ${secrets.bearer}`;
  };
}, SECRETS);
await page.locator("#pw").pressSequentially(SECRETS.typed);
const clicked = await agent.call("click", { selector: "button" });
await page.waitForSelector("text=Signed in");
await eventually(async () => (await agent.json("get_network_requests")).every((request) => request.duration !== null));

test("no secret reaches the agent, in any tool's reply or in an export", async () => {
  assert.doesNotMatch(clicked.text, TELLTALES);
  for (const [tool, args] of [
    ["get_console_logs"],
    ["get_network_requests"],
    ["get_timeline"],
    ["connection_status"],
    ["get_page_info"],
    ["snapshot"],
    ["query_dom", { selector: "body *" }],
    ["get_html", { selector: "html" }],
    ["inspect_element", { selector: "#pw" }],
    ["evaluate", { code: "[location.href, shown.textContent, pw.value]" }],
    ["fill", { selector: "#pw", value: SECRETS.typed }],
  ]) {
    assert.doesNotMatch((await agent.call(tool, args)).text, TELLTALES, tool);
  }
  for (const format of ["har", "jsonl"]) {
    const exported = readFileSync((await agent.json("get_timeline", { export: format })).path, "utf8");
    assert.match(exported, /redacted:password/);
    assert.doesNotMatch(exported, TELLTALES, format);
  }
});

test("equal secrets get equal marks, which still let one debug", async () => {
  const [json, form] = await agent.json("get_network_requests");
  const [early, refusal, again] = await agent.json("get_console_logs");
  const marks = [
    json.requestHeaders.authorization.replace("Bearer ", ""),
    JSON.parse(json.requestBody).password,
    form.requestBody.replace("user=ann&password=", ""),
  ];
  assert.deepEqual(again.args, ["again", ...marks]);
  assert.equal(new Set(marks).size, 3);
  assert.match(marks[0], /^\[redacted:token:17ch:[0-9a-f]{6}\]$/);
  assert.equal(JSON.parse(json.responseBody).youSent, json.requestBody);
  assert.deepEqual(early.args, [`about to use ${json.requestHeaders["x-api-key"]}`]);
  assert.match(refusal.args[0], /^Error: refused \[redacted:jwt:\d+ch:\w{6}:exp-2027-01-15T08:00:00Z\]$/);
  assert.match(refusal.args[1].cookie, /^theme=dark; sid=\[redacted:/);
});

test("a secret that lies across a size cap does not show its first part", async (t) => {
  const capped = await world.page("", { t });
  for (const cap of [300, 2000, 9000]) {
    await capped.evaluate((cap) => {
      const key = `${"ghp"}_${cap}${"Zq9".repeat(12)}`;
      for (const inside of [8, 19, 30]) {
        const long = `${"-".repeat(cap - inside - 1)} ${key} and more`;
        console.log(cap === 2000 ? { long } : long);
      }
    }, cap);
  }
  for (let offset = 0; offset < 9; offset++) {
    assert.doesNotMatch((await agent.call("get_console_logs", { offset })).text, /ghp_/);
  }
  assert.doesNotMatch((await agent.call("get_timeline")).text, /ghp_/);
});

test("the user can turn redaction off, and on again for what was recorded meanwhile", async (t) => {
  const redact = (redactSecrets) => world.request({ method: "changeSettings", redactSecrets });
  await redact(false);
  await world.page(`<script>console.log({ password: "seen-by-consent" })</script>`, { t });
  assert.deepEqual((await agent.json("get_console_logs"))[0].args, [{ password: "seen-by-consent" }]);
  await redact(true);
  for (const tool of ["get_console_logs", "get_timeline"]) {
    assert.match((await agent.call(tool)).text, /\{"password":"\[redacted:password:15ch:/);
  }
});
