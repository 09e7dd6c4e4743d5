// Each major version of Next.js, connected by the adapter, with its overlay as it comes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { installPackages } from "../../scripts/lib/packages.mjs";
import { installAdapters } from "../harness/adapters.mjs";
import { assertNames, startApp } from "../harness/dev-apps.mjs";
import { eventually, repository, useWorld } from "../harness/index.mjs";

const world = await useWorld();
installAdapters(join(world.folder, "adapters"));
const adapter = pathToFileURL(join(world.folder, "adapters/node_modules/tabwire/dist/next.js"));
const [note, list] = ["web/app/Note.jsx", "web/app/Notes.jsx"];

const next = (flags, config) => (port) => ({
  files: {
    "next.config.mjs": `import withTabwire from "${adapter}"; export default withTabwire(${JSON.stringify(config)});`,
    "app/layout.jsx":
      'export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html>; }',
  },
  args: ["next/dist/bin/next", "dev", ...flags, "--port", port, "--hostname", "127.0.0.1"],
  ready: /Ready in/,
});

async function start(t, version, flags, config) {
  const installed = `tests/apps/next-${version}`;
  installPackages(join(repository, installed));
  const app = await startApp(t, world, "next-notes", next(flags, config), { installed });
  const page = await world.visit("about:blank");
  t.after(() => page.close());
  await page.goto(app.url, { timeout: 240_000 });
  await page.waitForFunction(() => Object.keys(document.querySelector("h2") ?? {}).length > 0);
  assert.ok(await page.evaluate(() => "__devtool" in window), "the adapter did not add the script");
  await world.tabAt(app.url);
  return { app, page, call: (tool, selector) => app.agent.call(tool, { selector }) };
}

// Turbopack reads nothing outside its root, and the packages are linked in from elsewhere.
for (const [title, version, flags, config] of [
  ["Next.js 14 on webpack", 14, [], {}],
  ["Next.js 15 on webpack", 15, [], {}],
  ["Next.js 14 on Turbopack", 14, ["--turbo"], { experimental: { outputFileTracingRoot: "/" } }],
  ["Next.js 15 on Turbopack", 15, ["--turbopack"], { turbopack: { root: "/" } }],
]) {
  test(title, async (t) => {
    const { app, page, call } = await start(t, version, flags, config);

    await t.test("elements have their components and lines", async () => {
      assertNames(
        await call("inspect_element", "h2"),
        `source ${app.at(note, "<h2")}`,
        'component Note props {"note":{"title":"Groceries"',
        `rendered by Notes ${app.at(list, "<Note ")}`,
      );
      assertNames(await call("inspect_element", "h1"), "component Page");
    });

    await t.test("its dev tools are not among the app's controls", async () => {
      assert.deepEqual(
        (await call("query_dom", "button")).json.map(({ id }) => id),
        ["save", "orphan"],
      );
      assert.equal((await call("snapshot")).text.match(/@e\d+/g).length, 4);
    });

    const skip = flags.includes("--turbo") && "this Turbopack sends no hot update when its root is /";
    await t.test("a hot update is reported by its file", { skip }, async () => {
      app.edit(note, "<article>", '<article>\n<i id="added" />');
      await page.waitForSelector("#added", { state: "attached" });
      assertNames(await call("click", "h1"), `hot update: ${note}`);
    });

    await t.test("of its overlay, only the error is reported", async () => {
      assertNames(await call("click", "#orphan"), `from ${app.at(note, "author.name")}`);
      const { text } = await eventually(async () => {
        const snapshot = await call("snapshot");
        assert.match(snapshot.text, /Cannot read properties of null/);
        return snapshot;
      });
      assert.doesNotMatch(text, /button|Call Stack/i);
      assert.doesNotMatch((await call("get_network_requests")).text, /__nextjs|hot-update/);
    });
  });
}
