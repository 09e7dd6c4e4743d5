// How each contender does the same work, by its own quickest documented way. Each method resolves to the reply's text.
import { chmodSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CHROMIUM_FLAGS, chromiumPath } from "../harness/browsers.mjs";
import { binary, eventually } from "../harness/index.mjs";

const here = import.meta.dirname;
const installed = (path) => join(here, "node_modules", path);
const text = async (agent, tool, args) => (await agent.call(tool, args)).text;
const openPlainly = (world, url) => world.openPlainChromium(url, ["--window-size=1280,860"]);

/** Follows a cut reply to its end. */
export async function wholeReply(agent, tool, args = {}) {
  const pages = [];
  for (let offset = 0; offset !== undefined; ) {
    const reply = await agent.call(tool, { ...args, offset });
    pages.push(reply.text);
    offset = reply.blocks.at(-1).match(/offset=(\d+)/)?.[1];
    offset &&= Number(offset);
  }
  return pages.join("\n");
}

export const tabwire = {
  name: "Tabwire",
  launch: () => ({ command: binary, args: ["mcp"] }),
  stop: (world) => world.cli(["stop"]),
  script: (world) => world.scriptTag(),
  async open(agent, world, url) {
    openPlainly(world, url);
    await world.tabAt(url);
    return {
      read: () => text(agent, "query_dom", { selector: "#status" }),
      click: (selector) => text(agent, "click", { selector }),
      fill: (value) => text(agent, "fill", { selector: "#name", value }),
      logs: () => wholeReply(agent, "get_console_logs"),
      snapshot: () => wholeReply(agent, "snapshot"),
      screenshot: () => agent.call("screenshot"),
    };
  },
};

export const relay = {
  name: "Bare relay",
  launch: (world) => ({
    command: process.execPath,
    args: [join(here, "relay/server.mjs")],
    env: { RELAY_PORT: String(world.port) },
  }),
  script: (world) => `<script data-port="${world.port}">${readFileSync(join(here, "relay/page.js"))}</script>`,
  async open(agent, world, url) {
    openPlainly(world, url);
    await eventually(() => agent.call("logs"));
    return {
      read: () => text(agent, "read", { selector: "#status" }),
      click: (selector) => text(agent, "click", { selector }),
      fill: (value) => text(agent, "fill", { selector: "#name", value }),
      logs: () => text(agent, "logs"),
    };
  },
};

const playwright = (name, options) => ({
  name,
  launch: () => ({
    command: process.execPath,
    args: [installed("@playwright/mcp/cli.js"), "--config", "playwright.json", ...options],
    files: {
      "playwright.json": JSON.stringify({
        browser: {
          isolated: true,
          launchOptions: { headless: true, executablePath: chromiumPath(), args: CHROMIUM_FLAGS },
        },
      }),
    },
  }),
  async open(agent, world, url) {
    await agent.call("browser_navigate", { url });
    // An action's snapshot goes to a file, which counts as part of that one call.
    const withSnapshot = async (tool, args) => {
      const reply = await text(agent, tool, args);
      const file = reply.match(/\[Snapshot\]\((.*)\)/)?.[1];
      return file ? reply + readFileSync(resolve(world.folder, file), "utf8") : reply;
    };
    return {
      read: () => text(agent, "browser_evaluate", { function: "() => document.querySelector('#status')?.textContent" }),
      click: (target) => withSnapshot("browser_click", { target }),
      fill: (value) => withSnapshot("browser_type", { target: "#name", text: value }),
      logs: () => text(agent, "browser_console_messages", { level: "debug" }),
      snapshot: () => withSnapshot("browser_snapshot"),
      screenshot: () => agent.call("browser_take_screenshot", { scale: "css" }),
    };
  },
});

const devtools = {
  name: "Chrome DevTools MCP",
  launch: () => ({
    command: process.execPath,
    args: [
      installed(".bin/chrome-devtools-mcp"),
      ...["--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux", "--viewport=1280x720"],
      `--executablePath=${chromiumPath()}`,
      ...CHROMIUM_FLAGS.map((flag) => `--chromeArg=${flag}`),
    ],
    env: { CI: "1", CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" },
  }),
  async open(agent, _, url) {
    const pageId = Number((await text(agent, "list_pages")).match(/^(\d+):/m)[1]);
    const call = (tool, args) => text(agent, tool, { pageId, ...args });
    await call("navigate_page", { url });
    await call("wait_for", { text: ["count 0"], timeout: 60_000 });
    const outline = await call("take_snapshot");
    const uidOf = (name) => outline.match(new RegExp(`uid=(\\S+) (?:button|textbox) "${name}"`, "i"))[1];
    return {
      read: () =>
        call("evaluate_script", {
          function: "() => document.querySelector('#status').textContent",
          waitForStableDom: false,
        }),
      click: (selector) => call("click", { uid: uidOf(selector.slice(1)) }),
      fill: (value) => call("fill", { uid: uidOf("name"), value }),
      logs: () => call("list_console_messages", { pageSize: 1000 }),
      snapshot: () => call("take_snapshot"),
      screenshot: () => agent.call("take_screenshot", { pageId }),
    };
  },
};

const agentBrowser = {
  name: "agent-browser",
  launch(world) {
    const command = installed(`agent-browser/bin/agent-browser-linux-${process.arch}`);
    chmodSync(command, 0o755);
    // It splits its browser's arguments at commas.
    const flags = [...CHROMIUM_FLAGS.filter((flag) => !flag.includes(",")), "--no-proxy-server"];
    const env = {
      HOME: world.folder,
      AGENT_BROWSER_EXECUTABLE_PATH: chromiumPath(),
      AGENT_BROWSER_ARGS: flags.join(","),
    };
    return { command, args: ["mcp"], env, workArgs: ["mcp", "--tools", "core,debug"] };
  },
  async open(agent, world, url) {
    const call = (tool, args) => text(agent, `agent_browser_${tool}`, args);
    world.defer(() => call("close"));
    await call("open", { url });
    await call("wait_for_text", { text: "count 0" });
    return {
      read: () => call("get_text", { selector: "#status" }),
      click: (selector) => call("click", { selector }),
      fill: (value) => call("fill", { selector: "#name", text: value }),
      logs: () => call("console"),
      snapshot: () => call("snapshot", { interactive: false }),
      screenshot: () => agent.call("agent_browser_screenshot"),
    };
  },
};

export const peers = [
  playwright("Playwright MCP", []),
  playwright("Playwright MCP, lean", ["--timeout-settle", "0", "--snapshot-mode", "none"]),
  devtools,
  agentBrowser,
];
