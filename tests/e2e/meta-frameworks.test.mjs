// Nuxt, Astro, SvelteKit and Angular through the proxy, with their dev tools as they come.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { installPackages } from "../../scripts/lib/packages.mjs";
import { assertNames, startApp } from "../harness/dev-apps.mjs";
import { eventually, repository, useWorld } from "../harness/index.mjs";
import { startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
// The packages are linked in from elsewhere.
const VITE = "{ server: { fs: { strict: false } } }";

async function start(t, name, { files = {}, args, ready, installed = "tests/apps/adapters", isReady }) {
  installPackages(join(repository, installed));
  const server = (port) => ({ files, args: [...args, "--port", port], ready });
  const app = await startApp(t, world, name, server, { tagged: false, installed });
  await eventually(async () => assert.equal((await fetch(app.url)).status, 200), 240_000);
  const { url } = await startProxy(app.agent, app.url);
  const page = await app.open("h2", url);
  await page.waitForFunction(isReady, undefined, { timeout: 240_000 });
  return { app, page, call: (tool, selector) => app.agent.call(tool, { selector }) };
}

for (const [name, file, settings] of [
  [
    "nuxt-notes",
    "web/app/components/NoteCard.vue",
    {
      files: {
        "nuxt.config.js": `export default { compatibilityDate: "2026-01-01", devtools: { enabled: true }, vite: ${VITE} };`,
      },
      args: ["nuxt/bin/nuxt.mjs", "dev", "--no-fork"],
      ready: /Local:/,
      isReady: () => document.querySelector("h2").__vnode && document.querySelector("#nuxt-devtools-container > *"),
    },
  ],
  [
    "astro-notes",
    "web/src/components/NoteCard.astro",
    {
      files: { "astro.config.js": `export default { vite: ${VITE} };` },
      args: ["astro/astro.js", "dev"],
      ready: /Local/,
      isReady: () => !document.querySelector("[data-astro-source-file]") && document.querySelector("astro-dev-toolbar"),
    },
  ],
  [
    "sveltekit-notes",
    "web/src/lib/NoteCard.svelte",
    {
      files: {
        "svelte.config.js": "export default {};",
        "vite.config.js": `import { sveltekit } from "@sveltejs/kit/vite"; export default { plugins: [sveltekit()], ...${VITE} };`,
      },
      args: ["vite/bin/vite.js", "dev"],
      ready: /Local/,
      isReady: () => document.querySelector("#svelte-announcer"),
    },
  ],
]) {
  test(name, async (t) => {
    const { app, call } = await start(t, name, settings);

    await t.test("an element has its component and line", async () => {
      assertNames(await call("inspect_element", "h2"), `source ${app.at(file, "<h2")}`, "component NoteCard");
      assertNames(await call("inspect_element", "article"), `source ${app.at(file, "<article")}`);
      assertNames(await call("inspect_element", "article button"), `source ${app.at(file, "<button")}`);
    });

    await t.test("its dev tools are in no reply", async () => {
      const { text } = await call("snapshot");
      assert.deepEqual(text.match(/(button|link|clickable|group|img)\b.*?(?= @|$)/gm), ['button "Likes: 0"'], text);
      assert.equal((await call("query_dom", "button")).json.length, 1);
      const { notes } = await call("click", "text=Likes");
      assert.deepEqual(notes.match(/^[-+~] .*/gm), ['~ button "Likes: 1"'], notes);
      const requests = (await call("get_network_requests")).json.map(({ url }) => new URL(url).pathname);
      assert.deepEqual(
        [...new Set(requests)].filter((path) => path !== "/"),
        [],
      );
    });

    await t.test("a build error's overlay shows as its message", async () => {
      app.edit(file, "<h2>", name === "nuxt-notes" ? "<h2 :id='a b'>" : "<h2 id={a b}>");
      await eventually(async () => {
        const { text } = await call("snapshot");
        assert.match(text, /expected|error/i);
        assert.doesNotMatch(text, /node_modules|Click outside/);
      });
    });
  });
}

test("Angular", async (t) => {
  const { app, call } = await start(t, "angular-notes", {
    installed: "tests/apps/angular-notes",
    args: ["@angular/cli/bin/ng.js", "serve"],
    ready: /Local:/,
    isReady: () => window.ng,
  });
  const template = "web/src/notes.html";
  assertNames(
    await call("inspect_element", "h2"),
    `source ${app.at("web/src/note.ts", "<h2")}`,
    'component Note props {"heading":"Groceries"}',
    `rendered by Notes ${app.at(template, "<app-note")}`,
  );
  assertNames(
    await call("inspect_element", "#save"),
    `source ${app.at(template, 'id="save"')}`,
    'component Notes state {"draft":"","saved":0}',
  );
  assertNames(await call("inspect_element", "text=Clear"), `source ${app.at(template, "Clear")}`);
  assertNames(await call("inspect_element", "input"), `source ${app.at(template, "<input")}`);

  // Leaving the field marks it as touched.
  await call("click", "input");
  assertNames(await call("click", "#save"), "state Notes.saved 0 → 1", "nothing changed");
});
