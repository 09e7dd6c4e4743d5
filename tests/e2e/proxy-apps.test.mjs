// Real frameworks on their own dev servers, through the proxy, with no change to the app.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { next, startApp, vite } from "../harness/dev-apps.mjs";
import { eventually, freePorts, repository, useWorld } from "../harness/index.mjs";
import { openWatched, send, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();

async function sign(page, name) {
  await page.getByLabel("Name").fill(name);
  await page.getByRole("button", { name: "Sign" }).click();
  await page.getByText(`Signed by ${name}`).waitFor();
}

test("Vite and React: hot reload comes through the proxy, and module loads are not logged", async (t) => {
  const { agent, url: target, edit } = await startApp(t, world, "billing", vite("react"), { tagged: false });
  const { url } = await startProxy(agent, target);
  const page = await openWatched(t, world, url);
  await page.locator("#export").dispatchEvent("click");
  await page.getByText("Exported").waitFor();
  edit("web/src/App.jsx", "<h1>Billing", "<h1>Invoices");
  await page.getByRole("heading", { name: "Invoices" }).waitFor();
  assert.equal(await page.textContent("#export"), "Exported");
  assert.ok(page.sockets.some((socket) => socket.startsWith(`${url.replace("http", "ws")}/?token=`)));
  assert.deepEqual(page.problems, []);
  assert.doesNotMatch((await agent.call("get_timeline", { types: ["http"] })).text, /\.jsx|\.css|node_modules/);
});

test("Next.js: streaming, a Server Action and hot reload", async (t) => {
  const { agent, url: target, edit } = await startApp(t, world, "next-guestbook", next(), { tagged: false });
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const slow = await world.site({ "/": async (_, response) => response.end(await released) });
  const url = `${(await startProxy(agent, target)).url}/?visitors=http://127.0.0.1:${slow.port}/`;
  const page = await openWatched(t, world, url);
  await page.getByText("Counting visitors").waitFor();
  release("7 visitors");
  await page.getByText("7 visitors").waitFor();

  const posted = page.waitForRequest((request) => request.method() === "POST");
  await sign(page, "me");
  edit("web/app/Form.jsx", "<h1>Guestbook", "<h1>Visitors' book");
  await page.getByRole("heading", { name: "Visitors' book" }).waitFor();
  assert.equal(await page.textContent("output"), "Signed by me");
  assert.deepEqual(page.problems, []);

  const action = await posted;
  const repeat = (origin) =>
    send(url, { method: "POST", body: action.postDataBuffer(), headers: { ...action.headers(), origin } });
  assert.equal((await repeat(new URL(url).origin)).status, 200);
  assert.match((await repeat("https://foreign.example")).text, /Invalid Server Actions request/);
});

test("Django: a form behind the CSRF check, and an absolute redirect", async (t) => {
  const port = await freePorts();
  const manage = join(repository, "tests/apps/django-guestbook/manage.py");
  const python = process.env.DJANGO_PYTHON ?? "/usr/bin/python3";
  const server = world.spawn(python, [manage, "runserver", "--noreload", String(port)]);
  t.after(server.stop);
  let output = "";
  server.stderr.on("data", (chunk) => {
    output += chunk;
  });
  const agent = await world.agent();
  const target = `http://127.0.0.1:${port}`;
  const { url } = await startProxy(agent, target);
  await eventually(async () => server.exitCode !== null || (await send(url)).status === 200);
  assert.equal(server.exitCode, null, `Install python3-django, or set DJANGO_PYTHON.\n${output}`);

  const page = await openWatched(t, world, url);
  const posted = page.waitForRequest((request) => request.method() === "POST");
  await sign(page, "me");
  assert.equal(page.url(), `${url}/?signed`);
  assert.deepEqual(page.problems, []);

  const form = await posted;
  const repeat = async (to, changed) =>
    (
      await send(to, {
        method: "POST",
        body: form.postData(),
        headers: { ...(await form.allHeaders()), host: new URL(to).host, ...changed },
      })
    ).status;
  assert.equal(await repeat(url), 302);
  assert.equal(await repeat(url, { cookie: "" }), 403);
  // Django refuses it from version 4 on.
  const foreign = { origin: "https://foreign.example" };
  assert.equal(await repeat(url, foreign), await repeat(target, foreign));
});
