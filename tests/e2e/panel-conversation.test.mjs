// Where an agent's answer goes, and what the panel says of the tab's state.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";
import { PANEL_ON, panelOf } from "../harness/panel.mjs";

const world = await useWorld();
const cwd = world.project();
const agent = await world.agent({ cwd });

async function openApp(t, body = "<button>Go</button>", routes = {}) {
  const site = await world.site({ ...routes, "/": PANEL_ON + body });
  const page = await world.open(`${site.url}/`);
  t.after(() => page.close());
  const panel = await panelOf(page);
  await panel.open();
  return { page, panel, tab: page.tab, url: site.url };
}

const thread = ({ panel }) => panel.shows(/./, ".thread");

test("the answer goes to the tab that asked, though the user and the agent have turned to another", async (t) => {
  const [other, asker] = [await openApp(t), await openApp(t)];
  await other.panel.send("Older");
  await world.cli(["inbox", "--session", agent.name]);
  await agent.call("show_user", { text: "Old answer", tab: other.tab });
  await asker.panel.send("Question");
  await agent.call("get_user_messages");
  await other.page.click("button");
  await agent.call("click", { selector: "button", tab: other.tab });

  assert.match((await agent.call("show_user", { text: "On it" })).text, new RegExp(`^Shown in tab ${asker.tab}`));
  await agent.call("show_user", { text: "Done", selector: "button" });
  await asker.panel.shows(/Question\nAnswered\nOn it\nDone/);
  assert.doesNotMatch(await thread(other), /On it|Done/);
  await agent.call("click", { selector: "button" });
  await agent.call("evaluate", { code: "document.title = 'Acted on'" });
  assert.equal(await other.page.title(), "Acted on");
});

test("so it does for a message that a hook has read, also after a restart of the hub", async (t) => {
  const [asker, other] = [await openApp(t), await openApp(t)];
  await asker.panel.send("Question");
  assert.match((await world.cli(["inbox"], { cwd })).stdout, /Question/);
  await asker.panel.shows(/Read/);
  await world.killHub();
  await other.page.click("button");
  await eventually(() => agent.call("get_page_info", { tab: other.tab }));
  await agent.call("show_user", { text: "Answer" });
  await asker.panel.shows(/Answered\nAnswer/);
  assert.doesNotMatch(await thread(other), /Answer/);
});

test("with questions from two apps open, the agent must say which it answers", async (t) => {
  const apps = [await openApp(t), await openApp(t)];
  for (const { panel } of apps) await panel.send("Question");
  await agent.call("get_user_messages");
  const refusal = await agent.error("show_user", { text: "For whom?" });
  for (const { tab, url } of apps) assert.ok(refusal.includes(`${tab} of ${url}`), refusal);

  await agent.call("show_user", { text: "Second", tab: apps[1].tab });
  await apps[0].panel.shows(/Question\nRead$/, ".thread");
  await agent.call("show_user", { text: "First" });
  await apps[0].panel.shows(/Answered\nFirst$/, ".thread");
});

test("when the tab that asked has closed, another of its app gets the answer, or the agent is told", async (t) => {
  const asker = await openApp(t);
  await asker.panel.send("Question");
  await agent.call("get_user_messages");
  await asker.page.close();
  await openApp(t);
  assert.match((await agent.call("show_user", { text: "Late" })).notes, new RegExp(`Tab ${asker.tab} .* has closed`));

  const again = await world.open(asker.url);
  t.after(() => again.close());
  await openApp(t);
  await agent.call("show_user", { text: "Later" });
  await (await panelOf(again)).shows(/^Question\nAnswered\nLater$/, ".thread");
});

test("an agent that waits for a choice is told when the tab closes", async (t) => {
  const { page, tab } = await openApp(t);
  await agent.call("show_user", { selector: "button", alternatives: [{ html: "<b>Go</b>" }], tab });
  const waiting = agent.call("get_user_messages", { wait: 20_000 });
  await agent.call("get_page_info");
  await page.close();
  assert.match((await waiting).text, new RegExp(`Tab ${tab} has closed, so no choice`));
  assert.equal((await agent.call("get_user_messages")).text, "No messages from the user.");
});

test("a pause shows in the indicator, and what the user writes meanwhile goes when it ends", async (t) => {
  const { panel, tab } = await openApp(t);
  await world.request({ method: "pauseTab", tab, paused: true });
  await panel.shows(/^Paused/, ".pill");
  for (const text of ["One", "Two"]) await panel.write(text);
  await panel.shows(/paused/, ".problem");
  assert.equal((await agent.call("get_user_messages")).text, "No messages from the user.");

  await world.request({ method: "pauseTab", tab, paused: false });
  await panel.shows(new RegExp(`^${agent.name}`), ".pill");
  await panel.shows(/One\nSent\nTwo\nSent$/, ".thread");
  assert.match((await agent.call("get_user_messages")).text, /says "One".*says "Two"/s);
});

test("an action's report is the same with the panel open, focused and pointing as without it", async (t) => {
  const body = `<button onclick="fetch('/save')">Save</button><input onblur="this.before('Required')">`;
  const routes = { "/save": (_, response) => setTimeout(() => response.end(), 100) };
  const reports = async (tab) => {
    const replies = [
      await agent.call("click", { selector: "button", tab }),
      await agent.call("fill", { selector: "input", value: "a", tab }),
      await agent.call("press_key", { selector: "input", key: "Shift", tab }),
      await agent.call("snapshot", { tab }),
    ];
    return replies.map(({ text }) => text.replace(/\d+(\.\d+)? ?ms|@e\d+|localhost:\d+\S*/g, ""));
  };
  const plain = await world.page(body, { routes, t });
  const expected = await reports(plain.tab);
  const { panel, tab } = await openApp(t, body, routes);
  await agent.call("show_user", { selector: "button", tab });
  assert.deepEqual(await reports(tab), expected);
  await panel.box("textarea:focus");
  await eventually(() => panel.inside((root) => root.querySelector(".acting") === null));
});

test("an input method's word is not cut short by the agent's click", async (t) => {
  const { page, panel, tab } = await openApp(t);
  const debug = await page.context().newCDPSession(page);
  await debug.send("Input.imeSetComposition", { text: "nih", selectionStart: 3, selectionEnd: 3 });
  const clicked = agent.call("click", { selector: "button", tab });
  await panel.box(".acting");
  await debug.send("Input.insertText", { text: "你好" });
  await clicked;
  assert.equal(await panel.draft(), "你好");
});

test("with no agent, the panel names the next step", async (t) => {
  const { panel } = await openApp(t);
  assert.doesNotMatch(await panel.shows(new RegExp(agent.name)), /tabwire setup/);
  await agent.close();
  assert.match(await panel.shows(/No agent/), /run tabwire setup/);
});

test("an inbox of format version 1 opens whole", async (t) => {
  const own = await useWorld(t);
  const project = own.project();
  const site = await own.site({ "/": PANEL_ON });
  const address = {
    origin: site.url,
    agentProject: project,
    pageProject: null,
    port: own.port,
    isDemo: false,
    soleSession: null,
  };
  const stored = (state, text, contents = { tab: "", lines: [], images: [] }) =>
    JSON.stringify({ version: 1, ts: Date.now(), address, note: { id: text, text, summary: "", state }, contents });
  const image = { mimeType: "image/png", data: "iVBORw0KGgo=" };
  const files = [
    stored("answered", "First"),
    stored("reply", "Second"),
    stored("read", "Third"),
    stored("sent", "Fourth", { tab: "abcd", lines: ['says "Fourth"'], images: [image] }),
  ];
  mkdirSync(join(own.home, "inbox"), { recursive: true, mode: 0o700 });
  for (const [number, json] of files.entries()) writeFileSync(join(own.home, `inbox/${number}.json`), json);

  const agent = await own.agent({ cwd: project });
  const panel = await panelOf(await own.open(site.url));
  await panel.open();
  await panel.shows(/^First\nAnswered\nSecond\nThird\nRead\nFourth\nSent$/, ".thread");
  assert.equal(readFileSync(join(own.home, "inbox/2.json"), "utf8"), files[2]);
  const { text, images } = await agent.call("get_user_messages");
  assert.match(text, /tab abcd:\nsays "Fourth"/);
  assert.equal(images[0].data, image.data);
  await agent.call("show_user", { text: "Fifth" });
  await panel.shows(/Third\nAnswered\nFourth\nAnswered\nFifth$/, ".thread");
});
