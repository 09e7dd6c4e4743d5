// Crashes, failed requests and elements lead to their lines under each framework and bundler, also after edits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertNames, next, startApp, tokensOf, vite, webpack } from "../harness/dev-apps.mjs";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const MOVED = "// Two more\n// lines\n";

const inspect = (app, selector, properties) => app.agent.call("inspect_element", { selector, properties });

async function click(app, selector) {
  const reply = await app.agent.call("click", { selector, timeout: 40_000 });
  assert.ok(tokensOf(reply) <= 300, reply.text);
  return reply;
}

const buildEvent = (app, pattern) =>
  eventually(async () => pattern.test((await app.agent.call("get_timeline", { types: ["build"] })).text));

for (const [version, links] of [
  [19, {}],
  [18, { react: "react18", "react-dom": "react-dom18" }],
]) {
  test(`React ${version}`, async (t) => {
    const app = await startApp(t, world, "billing", vite("react", { resolve: { dedupe: ["react", "react-dom"] } }), {
      links,
    });
    const page = await app.open("#add");
    const [toolbar, account, price] = ["Toolbar", "Account", "Price"].map((name) => `web/src/${name}.jsx`);
    const renderers = await page.evaluate(() =>
      [...__REACT_DEVTOOLS_GLOBAL_HOOK__.renderers.values()].map((it) => it.version),
    );
    assert.match(renderers.join(), new RegExp(`^${version}\\.`));

    await t.test("an element's line, component, props, state and owners, before and after a hot update", async () => {
      for (const _ of [1, 2, 3]) {
        assertNames(
          await inspect(app, "#customer"),
          `source ${app.at(toolbar, 'id="customer"')}`,
          'component Toolbar props {"customer":"Northwind Traders International"} state {"exported":false}',
          `rendered by App ${app.at("web/src/App.jsx", "<Toolbar")}`,
        );
        assertNames(await inspect(app, "main > div"), `source ${app.at(toolbar, "styles.bar")}`);
        await app.hotEdit(page, toolbar, "export function", `${MOVED}export function`);
      }
    });

    await t.test("an element that a library makes leads to the app's use of it", async () => {
      const file = "web/src/InvoiceDialog.jsx";
      assertNames(
        await inspect(app, "#new"),
        `DialogTrigger, used at ${app.at(file, "<Dialog.Trigger")}`,
        "component InvoiceDialog",
      );
    });

    await t.test("a node that another branch took over has that branch's line, also when it refuses", async () => {
      await click(app, "#details");
      const reply = await app.agent.attempt("click", { selector: "#details" });
      assertNames(reply, "is disabled", `source ${app.at(account, "No details")}`, '"open":true');
    });

    await t.test("a CSS module's rule and an inline style", async () => {
      assertNames(await inspect(app, "main > div", ["gap"]), app.at("web/src/styles/toolbar.module.css", "gap"));
      assertNames(await inspect(app, "#export", ["marginLeft"]), "margin-left: 3px set by its style attribute");
    });

    await t.test("secrets stay out of props and state", async () => {
      await page.fill("#phrase", "correct horse");
      for (const selector of ["#sign-out", "#phrase"]) {
        const { notes } = await inspect(app, selector);
        assert.match(notes, /"(typed|value)":"\[/);
        assert.doesNotMatch(notes, /correct horse|4f9a1c77e2b0/);
      }
    });

    await t.test("a stale memo, and a crash with its props", async () => {
      assertNames(await click(app, "#add"), `did not run again  ${app.at("web/src/Cart.jsx", "seats * 9")}`);
      const reply = await app.agent.call("act", {
        steps: [{ action: "select", selector: "#plan", value: "Enterprise" }],
      });
      assertNames(reply, app.at(price, "plan.price"), 'in Price {"plan":{"name":"Enterprise","price":null}}');
      assert.ok(tokensOf(reply) <= 300, reply.text);
    });

    await t.test("an old error follows its line through an edit, and gives it up when the line is gone", async () => {
      const stack = async () => ({ text: (await app.agent.json("get_console_logs", { match: "monthly" }))[0].stack });
      await app.hotEdit(page, price, "export function", `${MOVED}export function`);
      assertNames(
        await stack(),
        `at Price ${app.at(price, "plan.price")} \`const monthly`,
        "more, mostly in libraries",
      );
      await app.hotEdit(page, price, "plan.price.monthly", "plan.price?.monthly");
      assertNames(await stack(), `at Price ${price} (line unknown`, "`const monthly = plan.price.monthly;`");
    });

    await t.test("a build error is told once, with its line", async () => {
      app.edit(price, "const monthly =", "const monthly = =");
      await buildEvent(app, /Price[\s\S]*(Unexpected|Expected)|(Unexpected|Expected)[\s\S]*Price/);
      const call = () => app.agent.call("click", { selector: "h1", force: true });
      const reply = await call();
      assertNames(reply, "build error", app.at(price, "= ="));
      assert.doesNotMatch(reply.text + (await call()).text, /hot update|build error[\s\S]*build error/);
    });
  });
}

for (const framework of ["vue", "svelte"]) {
  test(framework, async (t) => {
    const app = await startApp(t, world, `${framework}-notes`, vite(framework));
    const page = await app.open("h2");
    const [main, note] = ["App", "Note"].map((name) => `web/src/${name}.${framework}`);

    async function checkElement() {
      assertNames(
        await inspect(app, "h2", ["color"]),
        `source ${app.at(note, "<h2")}`,
        'component Note props {"note":{"title":"Groceries","author":{"name":"me"}}} state {"likes":3}',
        `rendered by App ${app.at(main, "<Note")}`,
        app.at(note, "color: teal"),
      );
      assertNames(await inspect(app, "#save"), `source ${app.at(main, 'id="save"')}`);
    }

    await checkElement();
    assertNames(await click(app, "#save"), `POST /api/notes 422  from ${app.at(main, "await fetch")}`);
    await app.hotEdit(page, main, 'title: ""', 'title: "Groceries"');
    assertNames(await click(app, "#save"), "POST /api/notes 201");
    if (framework === "vue") {
      assertNames(await click(app, "#visit"), `state App.visits 0 → 1  ${app.at(main, "const visits")}`);
      assertNames(await inspect(app, "hr"), `source ${main} (line unknown)`);
    }

    await app.hotEdit(page, note, "<article>", "<article>\n<i></i>\n");
    await checkElement();
    const crash = await click(app, "#orphan");
    assertNames(crash, "TypeError", `from ${app.at(note, "author.name")}`);
    assert.match(crash.text, /(in|crashed component) Note (props )?{"note":{"title":"Orphan","author":null}}/);

    await app.hotEdit(page, note, "author.name", "author?.name");
    // Vue cannot patch a tree whose render has thrown.
    if (framework === "vue") await page.reload();
    assertNames(await click(app, "#orphan"), "no errors logged");
    assert.match(await page.textContent("article"), /Orphan\s*by , 3 likes/);

    await page.reload();
    await page.waitForSelector("h2");
    await checkElement();
    // An edit that only moves lines may never reach the page.
    app.edit(note, "<script", "<!-- moved -->\n\n<script");
    await checkElement();
  });
}

test("Next.js on Turbopack", async (t) => {
  const app = await startApp(t, world, "next-notes", next());
  const page = await app.open("h2");
  const hydrated = () => page.waitForFunction(() => Object.keys(document.querySelector("h2") ?? {}).length > 0);
  await hydrated();
  const [list, note, server] = ["Notes", "Note", "page"].map((name) => `web/app/${name}.jsx`);
  assertNames(await inspect(app, "h1"), `source ${app.at(server, "<h1")}`, "component Page");

  // Both components are in one chunk, which each edit changes on the server and not in the page.
  for (const round of ["first", "second"]) {
    assertNames(
      await inspect(app, "h2", ["color"]),
      `source ${app.at(note, "<h2")}`,
      `rendered by Notes ${app.at(list, "<Note ")}`,
      app.at("web/app/note.module.css", "color"),
    );
    app.edit(note, "<article>", `<article>\n<i id="${round}" />`);
    await page.waitForSelector(`#${round}`, { state: "attached" });
  }
  assertNames(await click(app, "#save"), `422  from ${app.at(list, "await fetch")}`, `hot update: ${note}`);
  app.edit(list, 'title: ""', 'title: "Groceries"');
  app.edit(list, "<section>", '<section id="mended">');
  await page.waitForSelector("#mended");
  assertNames(await click(app, "#save"), "POST /api/notes 201");
  const crash = await click(app, "#orphan");
  assertNames(crash, `from ${app.at(note, "author.name")}`, 'in Note {"note":{"title":"Orphan","author":null}}');

  // Next.js reloads the page for the first edit after a crash.
  const reloaded = page.waitForEvent("load");
  app.edit(note, "note.author.name", "note.author?.name");
  await reloaded;
  await hydrated();
  assertNames(await click(app, "#orphan"), '"Orphan"', "no errors logged");

  app.edit(server, "<main>", '<main>\n<hr />\n<b id="added" />');
  await page.waitForSelector("#added", { state: "attached" });
  await hydrated();
  assertNames(await inspect(app, "h1"), `source ${app.at(server, "<h1")}`);

  app.edit(note, "const author =", "const author = =");
  await buildEvent(app, /Expression expected/);
  const reply = await app.agent.call("click", { selector: "body", force: true });
  assertNames(reply, "build error", "Expression expected", app.at(note, "= ="));
});

test("Next.js on webpack", async (t) => {
  const app = await startApp(t, world, "next-notes", next("webpack"));
  const page = await app.open("h2");
  await page.waitForFunction(() => Object.keys(document.querySelector("h2")).length > 0);
  const note = "web/app/Note.jsx";
  app.edit(note, "<article>", '<article>\n<i id="added" />');
  await page.waitForSelector("#added", { state: "attached" });
  const reply = await inspect(app, "h2", ["color"]);
  assertNames(reply, `source ${app.at(note, "<h2")}`, app.at("web/app/note.module.css", "color"));
  assertNames(await click(app, "#orphan"), `from ${app.at(note, "author.name")}`);
});

for (const devtool of ["eval", "eval-source-map", "source-map"]) {
  test(`webpack with ${devtool}`, async (t) => {
    const app = await startApp(t, world, "webpack-notes", webpack(devtool));
    const page = await app.open("#save");
    const [main, note] = ["index", "note"].map((name) => `web/src/${name}.js`);
    assertNames(await click(app, "#orphan"), `from ${app.at(note, "author.name")}`);

    for (const updates of [1, 2]) {
      app.edit(note, "export", `${MOVED}console.debug(${updates});\nexport`);
      await page.waitForSelector(`[data-updates="${updates}"]`);
      assertNames(await click(app, "#orphan"), `from ${app.at(note, "author.name")}`, "hot update");
    }
    assertNames(await click(app, "#save"), `422  from ${app.at(main, "await fetch")}`);

    app.edit(note, "const author =", "const author = =");
    await buildEvent(app, /Unexpected token/);
    assertNames(await click(app, "body"), "build error", app.at(note, "= ="));
  });
}

test("Tailwind, and a render too large for React to keep stacks", async (t) => {
  const app = await startApp(t, world, "tailwind-card", vite("tailwind"));
  const page = await app.open("#name", `${app.url}?rows=6000`);
  const file = "web/src/main.jsx";
  assertNames(
    await inspect(app, "#name"),
    `clipped by p.w-20.truncate.px-2, from ${app.at(file, "truncate")}`,
    'overflow: hidden set by ".truncate", a generated rule',
  );
  assertNames(await inspect(app, "p", ["padding-left"]), 'padding-left: 8px set by ".px-2"');
  const { notes } = await inspect(app, "li:last-child");
  assert.ok(
    [app.at(file, "<li>"), `${file} (line unknown`].some((it) => notes.startsWith(`source ${it}`)),
    notes,
  );
  assert.equal(await page.locator("vite-error-overlay").count(), 0);
});

test("files that git does not track yet, and looking at them leaves hot updates as they were", async (t) => {
  const app = await startApp(t, world, "billing", vite("react"));
  execFileSync("git", ["rm", "-rq", "--cached", "web/src"], { cwd: app.root });
  const page = await app.open("#add");
  const file = "web/src/styles/badge.css";
  const reply = await inspect(app, "#customer");
  assertNames(reply, `source ${app.at("web/src/Toolbar.jsx", 'id="customer"')}`, app.at(file, "overflow: hidden"));

  await page.evaluate(() => document.body.classList.add("same-document"));
  await app.hotEdit(page, file, ".badge {", "/* moved */\n.badge {");
  assertNames(await inspect(app, ".same-document #customer"), app.at(file, "overflow: hidden"));
});

test("React's warning about an element leads to that element", async (t) => {
  const app = await startApp(t, world, "billing", vite("react"));
  const page = await app.open("#add");
  const file = "web/src/Toolbar.jsx";
  await app.hotEdit(page, file, "{customer}</span>", "{customer}</span>\n{[1, 2].map((n) => <i>{n}</i>)}");
  assertNames(await app.agent.call("get_timeline", { types: ["error"] }), "unique", `from ${app.at(file, "<i>")}`);
});

/** Two listeners that fail at the same column. An edit swaps their lines, and the page keeps the earlier pair. */
const LISTENERS = ["aa", "bb"].map(
  (name) => `globalThis.addEventListener?.("${name}", (e) => e.detail.${name}, { once: true });\n`,
);

for (const [name, folder, server, file, anchor] of [
  ["webpack's eval", "webpack-notes", webpack("eval"), "web/src/note.js", "export"],
  ["webpack's eval-source-map", "webpack-notes", webpack("eval-source-map"), "web/src/note.js", "export"],
  ["Turbopack", "next-notes", next(), "web/app/Note.jsx", "export"],
]) {
  test(`under ${name}, code that outlives its hot update gets no wrong line`, async (t) => {
    const app = await startApp(t, world, folder, server);
    const page = await app.open("#save");
    if (folder === "next-notes") await page.waitForFunction(() => Object.keys(document.querySelector("h2")).length > 0);
    const [first, second] = LISTENERS;
    const versions = [
      anchor,
      `${first}${second}globalThis.version = 1;\n${anchor}`,
      `${second}${first}globalThis.version = 2;\n${anchor}`,
    ];
    for (const version of [1, 2]) {
      app.edit(file, versions[version - 1], versions[version]);
      await page.waitForFunction((wanted) => window.version === wanted, version);
    }
    await page.evaluate(() => dispatchEvent(new CustomEvent("aa")));
    const { text } = await app.agent.call("get_timeline", { types: ["error"] });
    assert.ok(text.includes(`${file} (line unknown: it may be code from before a hot update`), text);
    assert.ok(!text.includes(app.at(file, "detail.bb")), text);
  });
}
