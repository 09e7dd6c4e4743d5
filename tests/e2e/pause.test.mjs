// A pause stays with its browser tab, wherever that goes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";
import { answer, startProxy } from "../harness/proxy.mjs";

const outer = await useWorld();
const pause = (world, tab, paused = true) => world.request({ method: "pauseTab", tab, paused });

async function userOpens(world, url) {
  const page = await outer.visit(url);
  world.defer(() => page.close());
  return Object.assign(page, { tab: (await world.tabAt(url)).id });
}

test("it holds on a sign-in page of another origin, also one that the tab was on before", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const [app, signIn] = [await world.site({ "/": "<p>app" }), await world.site({ "/": "<input>" })];
  const bystander = await userOpens(world, `${app.url}/?other`);
  const page = await userOpens(world, signIn.url);
  await page.goto(`${app.url}/?first`);
  await pause(world, (await world.tabAt(`${app.url}/?first`)).id);
  await page.evaluate((url) => location.replace(url), `${signIn.url}/?again`);
  const there = await world.tabAt(`${signIn.url}/?again`);
  assert.equal(there.paused, true);
  await page.fill("input", "typed while paused");
  assert.match(await agent.error("snapshot", { tab: there.id }), /has paused/);

  await bystander.goto(`${app.url}/?reloaded`);
  assert.equal((await world.tabAt(`${app.url}/?reloaded`)).paused, false);
  await page.goto(`${app.url}/?back`);
  assert.equal((await world.tabAt(`${app.url}/?back`)).paused, true);
  await userOpens(world, `${app.url}/?later`);
  assert.equal((await world.tabAt(`${app.url}/?later`)).paused, false);
});

test("it holds after a logout page has cleared the tab's storage, and in the next hub", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const logout = `<!doctype html><script>sessionStorage.clear(); location.replace("/login")</script>`;
  const site = await world.site({ "/": "<p>app", "/logout": logout, "/login": "<input>" });
  const page = await userOpens(world, site.url);
  await pause(world, page.tab);
  await page.evaluate(() => location.assign("/logout"));
  const { id, paused } = await world.tabAt(`${site.url}/login`);
  assert.ok(paused && id !== page.tab);
  // Pauses are written in order, so the inherited one is on disk once this is.
  await pause(world, page.tab);
  await world.killHub();
  assert.match(await agent.error("snapshot", { tab: id }), /has paused/);
});

test("the proxy records nothing of a paused tab that comes back after a while", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const app = await world.site({ "/": answer("<!doctype html><p>app"), "/callback": answer("<!doctype html><p>back") });
  const { url } = await startProxy(agent, app.url);
  const form = `<!doctype html><form method="post" action="${url}/callback"><input name="assertion" value="private"></form>`;
  const provider = await world.site({ "/": form });
  const page = await userOpens(world, url);
  await pause(world, page.tab);
  await page.goto(provider.url);
  // This waits until the tab counts as closed.
  assert.equal((await agent.json("connection_status")).connected, false);
  await page.evaluate(() => document.forms[0].submit());
  await world.tabAt(`${url}/callback`);
  await pause(world, page.tab, false);
  assert.doesNotMatch((await agent.call("get_network_requests")).text, /private|callback/);
});

test("it suspends mocks, across a reload too", async (t) => {
  const world = await useWorld(t);
  const agent = await world.agent();
  const ask = `<script>window.ask = () => fetch("/data.json").then((it) => it.text()); window.first = ask()</script>`;
  const site = await world.site({ "/": ask, "/data.json": "real" });
  const page = await userOpens(world, site.url);
  const answers = (text) => eventually(async () => assert.equal(await page.evaluate(() => window.ask()), text));
  await agent.call("mock_network", { url: "/data.json", body: "mocked" });
  await pause(world, page.tab);
  await answers("real");
  await page.reload();
  assert.equal(await page.evaluate(() => window.first), "real");
  await pause(world, page.tab, false);
  await answers("mocked");
});
