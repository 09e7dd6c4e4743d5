// Every tool in every browser engine, each plainly opened on a URL with no driver.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { openBrowser, PLAIN_BROWSERS } from "../harness/browsers.mjs";
import { repository, useWorld } from "../harness/index.mjs";

const source = (name) => readFileSync(join(repository, "tests/apps/engines", name), "utf8");
const placeOf = (file, text) =>
  `${file}:${
    source(file)
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  }`;

async function appProject(world) {
  const files = Object.fromEntries(["app.jsx", "style.css", "server.mjs"].map((name) => [name, source(name)]));
  const root = world.project("app", { ...files, "package.json": '{"scripts":{"dev":"node server.mjs"}}' });
  const nodePaths = [join(repository, "tests/node_modules")];
  const options = { bundle: true, jsx: "automatic", jsxDev: true, sourcemap: "inline", nodePaths };
  await build({ ...options, absWorkingDir: root, entryPoints: ["app.jsx"], outfile: "bundle.js" });
  return root;
}

for (const [engine, era] of [...Object.keys(PLAIN_BROWSERS).map((name) => [name, "2025"]), ["Chromium", "2026"]]) {
  const skip = engine === "WebKit" && process.platform !== "linux";
  test(`every tool works on a React app in ${engine}, in the ${era} era of MCP`, { skip }, async (t) => {
    const world = await useWorld(t);
    const agent = await world.agent({ cwd: await appProject(world), era });
    const used = new Set();
    /** Calls a tool, and checks that its reply holds each of `parts`. */
    const expect = async (tool, args, ...parts) => {
      used.add(tool);
      const reply = await agent.call(tool, args);
      for (const part of parts) assert.ok(reply.text.includes(part), `${tool}: no ${part} in: ${reply.text}`);
      return reply;
    };
    const click = (name, ...parts) =>
      expect("click", { selector: `role=button[name="${name}"]`, timeout: 20_000 }, ...parts);

    const { proxyUrl } = (await expect("proc", { action: "start", script: "dev" })).json;
    await expect("proxy", { action: "list" }, new URL(proxyUrl).port);
    await openBrowser(world, engine, proxyUrl);
    const tab = await world.tabAt(proxyUrl);
    await expect("wait_for", { text: "ready", timeout: 40_000 });

    await t.test("orientation", async () => {
      assert.equal(tab.browser, { Chromium: "Chrome", Firefox: "Firefox", WebKit: "Safari" }[engine]);
      await expect("get_instructions", {}, "Selectors");
      await expect("connection_status", {}, tab.id);
      await expect("get_page_info", {}, '"title":"Engines"');
    });

    await t.test("reading", async () => {
      const outline = await expect("snapshot", {}, 'textbox "Name"', 'combobox "Plan"', 'checkbox "Terms"');
      await expect("query_dom", { selector: outline.text.match(/button "Load" (@e\d+)/)[1] }, '"textContent":"Load"');
      await expect("get_html", { selector: "#price" }, "0.00</output>");
      await expect("inspect_element", { selector: "#price" }, "Price", placeOf("app.jsx", "<output"));
      await expect("inspect_element", { selector: ".narrow" }, '"x":true', placeOf("style.css", "width: 40px"));
      await expect("evaluate", { code: "(await Promise.resolve([6 * 7]))" }, "[42]");
    });

    await t.test("a body that the app aborts fails as an abort", async () => {
      const code = `const controller = new AbortController();
        const body = (await fetch("/endless", { signal: controller.signal })).text();
        controller.abort();
        body.catch((error) => error.name)`;
      await expect("evaluate", { code }, '"AbortError"');
    });

    await t.test("screenshot", async () => {
      const [{ data, mimeType }] = (await expect("screenshot", { selector: "#price" })).images;
      const code = `const image = new Image();
        image.src = "data:${mimeType};base64,${data}";
        await image.decode();
        const pen = document.createElement("canvas").getContext("2d");
        pen.drawImage(image, 0, 0);
        [...pen.getImageData(8, 30, 1, 1).data].map((value) => Math.round(value / 255))`;
      await expect("evaluate", { code }, "[1,0,0,1]");
      assert.equal((await expect("screenshot", {})).images.length, 1);
    });

    await t.test("previews", async () => {
      await expect("set_style", { selector: "#note", properties: { color: "red" } });
      await expect("set_attribute", { selector: "#note", name: "title", value: "preview" });
      await expect("set_text", { selector: "#note", text: "other" });
      await expect("get_html", { selector: "#note" }, "color: red", "preview", "other");
      await expect("mock_network", { url: "/api/load", body: "stub" });
      await click("Load", "loaded stub");
      await expect("reset_overrides", {});
      assert.doesNotMatch((await expect("get_html", { selector: "#note" })).text, /red|preview|other/);
    });

    await t.test("acting", async () => {
      await expect("navigate", { url: "reload", timeout: 20_000 });
      await expect("wait_for", { text: "ready", timeout: 40_000 });
      await click("Load", "loaded real");
      await expect("fill", { selector: "#editor", value: "words" }, "edited words");
      await expect("fill", { selector: "#name", value: "Ada" }, '"value":"Ada"');
      const submit = { selector: "#name", key: "Enter", timeout: 20_000 };
      await expect(
        "press_key",
        submit,
        "POST /api/save 422",
        '"name":"Ada"',
        "name is taken",
        placeOf("app.jsx", "fetch("),
      );
      await expect("hover", { selector: "#tip" }, "hovered");
      await expect("inspect_element", { selector: "#tip" }, "rgb(1, 2, 3)");
      const steps = [
        { action: "select", selector: "#plan", value: "Team" },
        { action: "type", selector: "#name", value: "!" },
        { action: "check", selector: "#terms" },
      ];
      await expect("act", { steps }, "9.00", "terms true");
      await expect("inspect_element", { selector: "#name" }, '"value":"Ada!"');
      await expect("act", { steps: [{ action: "upload", selector: "#file", value: "style.css" }] }, "file style.css");
      await expect("click", { selector: "text=Ask", dialog: "accept" }, "Sure?", "confirmed true");
      assert.match(await agent.error("click", { selector: "#covered" }), /covered by div\.cover/);
      await click("Crash", "TypeError", placeOf("app.jsx", "note.missing"), "note.missing.property()");
    });

    await t.test("a key has its effect once", async () => {
      const controls = `<form id="lone"><input></form><form id="full"><input><button>Go</button></form>
        <details><summary>More</summary></details><input type="checkbox"><a href="#on">On</a>
        <input type="radio" name="size"><input type="radio" name="size"><input type="radio" name="size">`;
      const code = `const box = Object.assign(document.createElement("div"), { id: "keys", innerHTML: \`${controls}\` });
        window.heard = [];
        for (const type of ["click", "submit"]) {
          box.addEventListener(type, (event) => (heard.push(type), event.target.matches("form,a") && event.preventDefault()));
        }
        document.body.append(box)`;
      await expect("evaluate", { code });
      for (const [selector, key, heard] of [
        ["#lone input", "Enter", '["submit"]'],
        ["#full input", "Enter", '["click","submit"]'],
        ["#full button", "Enter", '["click","submit"]'],
        ["#full button", "Space", '["click","submit"]'],
        ["summary", "Enter", '["click"]'],
        ["summary", "Space", '["click"]'],
        ["[type=checkbox]", "Space", '["click"]'],
        ["[type=checkbox]", "Enter", "[]"],
        ["[type=radio]", "ArrowDown", '["click"]'],
        ["a", "Enter", '["click"]'],
      ]) {
        await expect("press_key", { selector: `#keys ${selector}`, key });
        const { json } = await expect("evaluate", { code: "heard.splice(0)" });
        assert.equal(JSON.stringify(json), heard, `${key} on ${selector}`);
      }
      await expect("evaluate", { code: "document.querySelector('#keys').remove()" });
    });

    await t.test("audits and the panel", async () => {
      for (const kind of ["dom", "css", "security", "performance"]) await expect("audit", { kind });
      await expect("audit", { kind: "quality" }, "viewport");
      await expect("audit", { kind: "accessibility" }, "landmark");
      await expect("show_user", { text: "Look here", selector: "#price" });
      await expect("get_user_messages", {});
    });

    await t.test("history, across a navigation", async () => {
      await click("Leave", "leaving in a hurry", placeOf("app.jsx", "in a hurry"), "/next");
      await expect("query_dom", { selector: "h1" }, "Next page");
      await expect(
        "connection_status",
        {},
        `[{"id":"${tab.id}","url":"${proxyUrl.replace(/\/$/, "")}/next","active":true}]`,
      );
      const logs = await expect("get_console_logs", {}, "about to crash", '"deep":["1n"]', '"method":"uncaught"');
      assert.equal(logs.json.filter((entry) => entry.args[0] === "leaving in a hurry").length, 1);
      const requests = await expect("get_network_requests", { filter: "/api/save" }, "name is taken");
      assert.ok(requests.json.length === 1 && !requests.text.includes("hunter2"), requests.text);
      await expect("get_timeline", { limit: 500 }, "Ready at", "/api/save", "/next");
      await expect("navigate", { url: "back", timeout: 20_000 });
      await expect("wait_for", { selector: "#note", timeout: 40_000 });
      await expect("connection_status", {}, `[{"id":"${tab.id}",`);
    });

    await t.test("a new hub", async () => {
      const site = await world.site({ "/": "<h1>Script tag</h1>" });
      await expect("navigate", { url: site.url, timeout: 20_000 });
      await world.tabAt(site.url);
      await world.killHub();
      await expect("query_dom", { selector: "h1" }, "Script tag");
    });

    const { tools } = await agent.client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name).filter((name) => !used.has(name)),
      [],
    );
  });
}
