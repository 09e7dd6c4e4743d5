// One hub's worth of everything that a test needs, all of it ended together.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { connectAgent } from "./agent.mjs";
import { launchChromium, plainChromium } from "./browsers.mjs";
import { connectControl } from "./control.mjs";
import { binary } from "./paths.mjs";
import { serveSite } from "./site.mjs";
import { eventually, freePorts, inTime, isRunning } from "./waiting.mjs";

// The hub takes the folder of the process that serves a page for the page's project. Test sites have none.
process.chdir("/");

/** A world that ends with the test `t`, or without one with the file. */
export async function useWorld(t) {
  const world = await startWorld();
  if (t) t.after(world.close);
  else after(world.close);
  return world;
}

export async function startWorld() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tabwire-")));
  const home = join(folder, "home");
  const port = await freePorts(8);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TABWIRE_|FEEDTHROUGH_|NODE_TEST_)/.test(name));
  const env = { ...Object.fromEntries(inherited), TABWIRE_HOME: home, TABWIRE_PORT: String(port) };
  const cleanups = [];
  const agents = [];
  let browser;
  let pageCount = 0;
  let ownSite;

  const withControl = async (work) => {
    const control = await eventually(() => connectControl(home));
    return work(control).finally(control.close);
  };

  const world = {
    folder,
    home,
    /** The first-choice port, which the first agent gets. */
    port,
    env,
    scriptTag: (dialled = port) => `<script src="http://127.0.0.1:${dialled}/tabwire.js"></script>`,
    /** Runs at the end, before whatever was started earlier is ended. */
    defer: (cleanup) => cleanups.push(cleanup),

    /** A git work tree that tracks `files`, given as `{path: text}`. */
    project(name = "project", files = {}) {
      const root = join(folder, name);
      mkdirSync(root, { recursive: true });
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
      for (const args of [
        ["init", "-q"],
        ["add", "-A"],
      ])
        execFileSync("git", args, { cwd: root, stdio: "ignore" });
      return root;
    },

    /** An agent whose session has begun, with the session's `name` and `port`. */
    async agent({ cwd = world.project(), env: extra, ...options } = {}) {
      const agent = await connectAgent({ command: binary, args: ["mcp"], cwd, env: { ...env, ...extra } }, options);
      world.defer(agent.close);
      const { name, port } = (await agent.json("connection_status")).server;
      agents.push(agent);
      return Object.assign(agent, { name, port, cwd });
    },

    /** Runs the binary to its end. */
    cli: (args, { cwd = folder, env: extra, input } = {}) =>
      new Promise((resolve) => {
        const done = (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr });
        execFile(binary, args, { cwd, env: { ...env, ...extra } }, done).stdin.end(input);
      }),

    /** Starts a program in a process group of its own, which ends with the world. */
    spawn(command, args, { env: extra, ...options } = {}) {
      const child = spawn(command, args, { cwd: folder, detached: true, ...options, env: { ...env, ...extra } });
      const exited = once(child, "exit");
      const signalGroup = (signal) => {
        try {
          process.kill(-child.pid, signal);
        } catch {
          child.kill(signal);
        }
      };
      const stop = async () => {
        signalGroup("SIGTERM");
        await inTime(exited, command, 8000).catch(() => {});
        signalGroup("SIGKILL");
      };
      world.defer(stop);
      return Object.assign(child, { exited, stop });
    },

    /** Sends one request of the control API to the running hub. */
    request: (request) => withControl((control) => control.request(request)),
    status: () => world.request({ method: "status" }),
    /** Resolves to the first status, now or pushed later, for which `holds` is true. */
    statusWhere: (holds) => withControl((control) => control.statusWhere(holds)),
    /** Resolves to the first connected tab whose URL starts with `url`. */
    async tabAt(url) {
      const isThere = (tab) => tab.url.startsWith(url);
      return (await world.statusWhere((status) => status.tabs.some(isThere))).tabs.find(isThere);
    },
    async killHub() {
      const { pid } = await world.status();
      process.kill(pid, "SIGKILL");
      await eventually(() => !isRunning(pid));
    },

    /** See `serveSite`. */
    async site(routes = {}, { port: dialled = port, host } = {}) {
      const site = await serveSite(routes, world.scriptTag(dialled), host);
      world.defer(site.close);
      return site;
    },

    /** Playwright's Chromium, started once. */
    async browser() {
      browser ??= launchChromium().then((launched) => {
        world.defer(() => launched.close());
        return launched;
      });
      return browser;
    },

    /** A Playwright page on `url`, not waiting for it to connect. */
    async visit(url, options) {
      const page = await (await world.browser()).newPage(options);
      await page.goto(url);
      return page;
    },

    /** Has each agent that sees a tab use it, so that its next action goes there. */
    async turnTo(tab) {
      const seeing = (await world.status()).tabs.find(({ id }) => id === tab)?.sessions ?? [];
      for (const agent of agents) if (seeing.includes(agent.name)) await agent.attempt("get_page_info", { tab });
    },

    /** A Playwright page on `url` that has connected, with its id as `tab`. Agents turn to it, unless `unasked`. */
    async open(url, { unasked, ...options } = {}) {
      const earlier = new Set((await world.status()).tabs.map((tab) => tab.id));
      const page = await world.visit(url, options);
      const isNew = (tab) => !earlier.has(tab.id) && tab.origin === new URL(page.url()).origin;
      const { tabs } = await world.statusWhere((status) => status.tabs.some(isNew));
      page.tab = tabs.find(isNew).id;
      if (!unasked) await world.turnTo(page.tab);
      return page;
    },

    /** Opens a page with this body, beside any other `routes`. With `t`, it closes when that test ends. */
    async page(body, { routes, t, ...options } = {}) {
      ownSite ??= world.site();
      const site = await ownSite;
      const path = `/page-${++pageCount}`;
      Object.assign(site.routes, routes, { [path]: body });
      const page = await world.open(site.url + path, options);
      t?.after(() => page.close());
      return page;
    },

    /** A Chromium with no driver, so with real throttling and dialogs. */
    openPlainChromium(url, flags) {
      const profile = mkdtempSync(join(folder, "profile-"));
      return world.spawn(...plainChromium(profile, url, flags), { stdio: "ignore" });
    },

    async close() {
      for (const cleanup of cleanups.splice(0).reverse()) await Promise.resolve().then(cleanup).catch(console.error);
      await world.cli(["stop"]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  return world;
}
