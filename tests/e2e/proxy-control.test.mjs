// Starting, listing and stopping proxies; which targets they take; HTTPS.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { makeCertificate } from "../harness/certificates.mjs";
import { lineMatching, useWorld } from "../harness/index.mjs";
import { answer, openWatched, PROXY_TAG, send, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const file = (name) => join(world.folder, name);

const forLocalhost = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"];
const { cert: ca } = makeCertificate(world.folder, "root");
const trusted = makeCertificate(world.folder, "trusted", ...forLocalhost, "-CA", "root.pem", "-CAkey", "root.key");
const selfSigned = makeCertificate(world.folder, "self-signed", ...forLocalhost);
// The hub takes this file for the system's roots.
world.env.SSL_CERT_FILE = file("root.pem");

const agent = await world.agent();
const list = (who, options) => who.json("proxy", { action: "list", ...options });

/** Compares Origin with its own scheme and Host, as Django and Rails do. */
const strict = (scheme) => (request, response) => {
  const own = `${scheme}://${request.headers.host}`;
  if (request.method === "GET") answer("<!doctype html><title>app</title>")(request, response);
  else response.writeHead(request.headers.origin === own ? 303 : 403, { location: `${own}/done` }).end();
};

async function assertPostsWork(url, options) {
  const post = (origin) => send(url, { method: "POST", headers: { origin }, ...options });
  const own = await post(url);
  assert.deepEqual([own.status, own.headers.location], [303, `${url}/done`]);
  assert.equal((await post("https://foreign.example")).status, 403);
}

async function httpsSite(t, identity) {
  const server = createServer(identity, strict("https"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `https://localhost:${server.address().port}`;
}

async function proxyFromTerminal(...args) {
  const { code, stdout, stderr } = await world.cli(["proxy", ...args], { cwd: agent.cwd });
  assert.equal(code, 0, stderr);
  return stdout.match(/^Open (\S+)/)[1];
}

test("a target keeps its proxy's port and is started once; stop frees the port", async () => {
  const site = await world.site({ "/": strict("http") });
  const [first, second] = await Promise.all([startProxy(agent, site.url), startProxy(agent, `${site.port}`)]);
  const port = Number(new URL(first.url).port);
  assert.deepEqual(first, {
    id: `localhost-${site.port}`,
    url: `http://localhost:${port}`,
    listen_addr: `127.0.0.1:${port}`,
  });
  assert.deepEqual(second, first);
  assert.ok(port >= 10_000 && port <= 60_200);
  assert.deepEqual(await startProxy(agent, first.url), first);
  assert.equal((await startProxy(agent, `${site.url}/admin?a`)).url, `${first.url}/admin?a`);
  assert.match(
    await agent.error("proxy", { action: "start", target: site.url, port: port + 1 }),
    /other options; stop it/,
  );
  await assertPostsWork(first.url);

  await agent.call("proxy", { action: "stop", target: site.url });
  await assert.rejects(send(first.url), { code: "ECONNREFUSED" });
  assert.deepEqual(await startProxy(agent, site.url), first);
  await world.request({ method: "stopProxy", id: first.id });
  assert.deepEqual(await list(agent), []);
});

test("a port that is taken gives way to the next, and the reply says so", async () => {
  const [site, other] = [await world.site({ "/": "app" }), await world.site()];
  const reply = await agent.call("proxy", { action: "start", target: site.url, port: other.port });
  assert.ok(Number(reply.json.listen_addr.split(":")[1]) > other.port);
  assert.match(reply.notes, new RegExp(`Port ${other.port} was not free`));
  assert.match((await send(reply.json.url)).text, /app/);
  await agent.call("proxy", { action: "stop", target: reply.json.id });
});

test("proxies and their tabs belong to a project, and outlive the agent that started them", async (t) => {
  const site = await world.site({ "/": answer("<!doctype html>") });
  const cwd = world.project("other");
  const starter = await world.agent({ cwd });
  const colleague = await world.agent({ cwd });
  const proxy = await startProxy(starter, site.url);
  await openWatched(t, world, proxy.url);
  const connected = async (who) => (await who.json("connection_status")).connected;
  assert.deepEqual(await Promise.all([starter, colleague, agent].map(connected)), [true, true, false]);
  await starter.close();

  assert.deepEqual(await list(colleague), [{ ...proxy, target: site.url }]);
  assert.deepEqual(await list(agent), []);
  assert.deepEqual(await list(agent, { global: true }), [{ ...proxy, target: site.url, project: cwd }]);
  assert.deepEqual((await world.status()).proxies, [{ id: proxy.id, project: cwd, target: site.url, url: proxy.url }]);
  assert.match(await agent.error("proxy", { action: "stop", target: proxy.id }), /This project has no proxy/);
  assert.equal((await world.cli(["proxy", "--stop", site.url])).code, 0);
  await world.statusWhere((status) => status.proxies.length + status.tabs.length === 0);
  assert.match((await world.cli(["proxy", "--stop", site.url])).stderr, /there is no proxy for/);
});

test("started outside any project, a proxy belongs to the dev server's", async (t) => {
  const cwd = world.project("served");
  const code = 'http.createServer().listen(0, "127.0.0.1", function () { console.log(this.address().port) })';
  const server = world.spawn(process.execPath, ["-e", code], { cwd });
  t.after(server.stop);
  const [, port] = await lineMatching(server.stdout, /(\d+)\n/);
  await world.cli(["proxy", port], { cwd: "/" });
  assert.equal((await world.status()).proxies[0].project, cwd);
  await world.cli(["proxy", "--stop", port]);
});

test("bad targets are refused with the cause", async () => {
  for (const [target, cause] of [
    [undefined, /start needs a target/],
    ["file:///notes", /must be http or https/],
    ["localhost:99999", /is not a URL/],
  ]) {
    assert.match(await agent.error("proxy", { action: "start", target }), cause);
  }
});

// Only Linux answers on a second loopback address, which stands in for another machine here.
test("a remote target needs approval, gets a host of its own, and loses its proxy with the approval", {
  skip: process.platform !== "linux",
}, async () => {
  const { port } = await world.site({ "/": strict("http") }, { host: "127.0.0.2" });
  const target = `http://127.0.0.2:${port}`;
  assert.match(await agent.error("proxy", { action: "start", target }), /needs the user's approval.*origins allow/);
  assert.equal((await world.status()).pendingOrigins[0].origin, target);
  await world.cli(["origins", "allow", target]);
  const { url } = await startProxy(agent, target);
  assert.equal(new URL(url).hostname, "127-0-0-2.localhost");
  await assertPostsWork(url);
  assert.equal((await send(url.replace("127-0-0-2.", ""))).status, 403);
  await world.cli(["origins", "deny", target]);
  await world.statusWhere((status) => status.proxies.length === 0);
  assert.match(await agent.error("proxy", { action: "start", target }), /was denied by the user/);
});

test("an HTTPS target is verified against the system's roots, unless the user says otherwise", async (t) => {
  const { url } = await startProxy(agent, await httpsSite(t, trusted));
  assert.equal((await send(url)).text, `<!doctype html>${PROXY_TAG}<title>app</title>`);
  await assertPostsWork(url);

  const target = await httpsSite(t, selfSigned);
  const refused = await send(await proxyFromTerminal(target));
  assert.equal(refused.status, 502);
  assert.match(refused.text, /has no trusted HTTPS connection.*--insecure.*UnknownIssuer/s);
  assert.equal((await send(await proxyFromTerminal(target, "--insecure"))).status, 200);
});

test("it serves HTTPS with the user's certificate, and the page connects", async (t) => {
  const windowsCopy = file("windows.pem");
  writeFileSync(windowsCopy, `\ufeff${trusted.cert}${trusted.key}`.replaceAll("\n", "\r\n"));
  for (const [target, identity] of [
    [(await world.site({ "/": strict("http") })).url, ["--cert", "../trusted.pem", "--key", "../trusted.key"]],
    [await httpsSite(t, trusted), ["--cert", windowsCopy, "--key", windowsCopy]],
  ]) {
    const url = await proxyFromTerminal(target, ...identity);
    assert.match(url, /^https:\/\/localhost:/);
    await assertPostsWork(url, { ca });
    await openWatched(t, world, url, { ignoreHTTPSErrors: true });
    assert.equal((await agent.json("get_page_info")).url, `${url}/`);
  }
});

test("a certificate that cannot be used is named", async () => {
  const site = await world.site();
  for (const [cert, key, cause] of [
    ["missing.pem", "trusted.key", /missing\.pem \(No such file/],
    ["trusted.key", "trusted.key", /trusted\.key \(it holds no certificate\)/],
    ["trusted.pem", "trusted.pem", /trusted\.pem \(it holds no private key\)/],
    ["trusted.pem", "root.key", /root\.key \(it is not that certificate's key\)/],
  ]) {
    const { code, stderr } = await world.cli(["proxy", site.url, "--cert", cert, "--key", key]);
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
});
