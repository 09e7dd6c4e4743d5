// The apps of tests/apps on their real dev servers, each in a subfolder of a git work tree of its own.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { getEncoding } from "js-tiktoken";
import { repository } from "./paths.mjs";
import { freePorts, lineMatching } from "./waiting.mjs";

const viteAdapter = join(repository, "bridge/adapters/src/vite.ts");
const importApi = `import { api } from "${pathToFileURL(join(repository, "tests/apps/api.mjs"))}";`;

const VITE_PLUGINS = {
  react: 'import plugin from "@vitejs/plugin-react";',
  vue: 'import plugin from "@vitejs/plugin-vue";',
  svelte: 'import { svelte as plugin } from "@sveltejs/vite-plugin-svelte";',
  tailwind: `import react from "@vitejs/plugin-react"; import tailwind from "@tailwindcss/vite";
    const plugin = () => [react(), tailwind()];`,
};

/** With `adapter`, Tabwire's own plugin is added. */
export const vite =
  (framework, { adapter, ...settings } = {}) =>
  (port) => ({
    files: {
      "vite.config.mjs": `${importApi} ${VITE_PLUGINS[framework]}
        ${adapter ? `import added from ${JSON.stringify(viteAdapter)};` : "const added = () => [];"}
        const backEnd = { name: "api", configureServer: (server) => void server.middlewares.use(api) };
        export default { plugins: [plugin(), added(), backEnd], ...${JSON.stringify(settings)} };`,
    },
    args: ["vite/bin/vite.js", "--port", port, "--strictPort"],
    ready: /Local:/,
  });

export const next =
  (bundler = "turbopack") =>
  (port) => ({
    // Turbopack reads nothing outside its root, and the packages are linked in from elsewhere.
    files: {
      "next.config.mjs": 'export default { turbopack: { root: "/" }, agentRules: false, devIndicators: false };',
    },
    args: ["next/dist/bin/next", "dev", `--${bundler}`, "--port", port, "--hostname", "127.0.0.1"],
    ready: /Ready in/,
  });

export const webpack = (devtool) => (port) => ({
  files: {
    "serve.mjs": `${importApi} import webpack from "webpack"; import Server from "webpack-dev-server";
      const compiler = webpack({ mode: "development", devtool: "${devtool}" });
      const setupMiddlewares = (others) => [api, ...others];
      await new Server({ host: "127.0.0.1", port: ${port}, client: { overlay: false, webSocketURL: "auto://0.0.0.0:0/ws" }, setupMiddlewares }, compiler).start();`,
  },
  args: ["../serve.mjs"],
  ready: /compiled/,
});

/**
 * Starts app `name` with a `server` from above, and an agent in its project. `links` swaps packages for others, and
 * without `tagged` its pages get no script tag. `installed` is the folder that has its packages.
 * Paths are relative to the project, as in replies.
 */
export async function startApp(t, world, name, server, { tagged = true, links = {}, installed = "tests" } = {}) {
  const packages = join(repository, installed, "node_modules");
  const port = await freePorts();
  const { files, args, ready } = server(String(port));
  const root = mkdtempSync(join(world.folder, `${name}-`));
  const web = join(root, "web");
  cpSync(join(repository, "tests/apps", name), web, {
    recursive: true,
    filter: (path) => !path.endsWith("node_modules"),
  });
  mkdirSync(join(web, "node_modules"));
  for (const entry of readdirSync(packages).filter((entry) => !entry.startsWith("."))) {
    if (links[entry]) cpSync(join(packages, links[entry]), join(web, "node_modules", entry), { recursive: true });
    else symlinkSync(join(packages, entry), join(web, "node_modules", entry), "junction");
  }
  const own = { ...files, "package.json": '{"type":"module"}', ".gitignore": "node_modules\n.next\n" };
  for (const [path, text] of Object.entries(own)) writeFileSync(join(web, path), text);
  const agent = await world.agent({ cwd: world.project(basename(root)) });
  t.after(agent.close);

  const read = (path) => readFileSync(join(root, path), "utf8");
  const edit = (path, from, to) => {
    assert.ok(read(path).includes(from), `${path} has no ${from}`);
    writeFileSync(join(root, path), read(path).replace(from, to));
  };
  const html = { "next-notes": undefined, "webpack-notes": "web/public/index.html" };
  const document = name in html ? html[name] : "web/index.html";
  if (tagged && document) edit(document, "<head>", `<head>${world.scriptTag(agent.port)}`);
  const env = {
    NEXT_TELEMETRY_DISABLED: "1",
    NUXT_TELEMETRY_DISABLED: "1",
    ASTRO_TELEMETRY_DISABLED: "1",
    ASTRO_DISABLE_UPDATE_CHECK: "true",
    NG_CLI_ANALYTICS: "false",
    TABWIRE_PORT: String(agent.port),
    TABWIRE_SCRIPT: `http://127.0.0.1:${agent.port}/tabwire.js`,
  };
  const child = world.spawn(process.execPath, [join(web, "node_modules", args[0]), ...args.slice(1)], {
    cwd: web,
    env,
  });
  t.after(child.stop);
  child.stderr.resume();
  await lineMatching(child.stdout, ready);

  return {
    root,
    agent,
    url: `http://localhost:${port}/`,
    edit,
    /** Edits a file, and waits until Vite has swapped it into the page. */
    async hotEdit(page, path, from, to) {
      // A stylesheet's update goes by the name of the one that imports it.
      const name = path.endsWith(".css") ? ".css" : basename(path);
      const isSwap = (text) => text.includes("hot updated") && text.endsWith(name);
      const swapped = page.waitForEvent("console", (message) => isSwap(message.text()));
      edit(path, from, to);
      await swapped;
      // Fast Refresh has set a shorter timer by now, and timers fire in order.
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
    },
    /** `path:line` of the one line that now holds `text`. */
    at(path, text) {
      const numbers = read(path)
        .split("\n")
        .flatMap((line, index) => (line.includes(text) ? [index + 1] : []));
      assert.equal(numbers.length, 1, `${path} has ${text} on lines ${numbers}`);
      return `${path}:${numbers[0]}`;
    },
    /** A page on the app that closes with the test. */
    async open(selector, url = this.url) {
      const page = await world.open(url);
      t.after(() => page.close());
      await page.waitForSelector(selector, { state: "attached", timeout: 120_000 });
      return page;
    },
  };
}

/** Fails unless the reply has each part, where a line's number must not go on with more digits. */
export function assertNames({ text }, ...parts) {
  for (const part of parts) {
    const found = text.split(part).some((rest, index) => index > 0 && !(/\d$/.test(part) && /^\d/.test(rest)));
    assert.ok(found, `no ${part} in:\n${text}`);
  }
}

let encoding;

export function tokensOf({ text }) {
  encoding ??= getEncoding("o200k_base");
  return encoding.encode(text).length;
}
