import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../harness/index.mjs";
import { useDesktop } from "./support/desktop.mjs";
import { KEYS } from "./support/window.mjs";

const desktop = await useDesktop();
const window = await desktop.driveApp();
const shop = await desktop.agent({ name: "claude-code", cwd: desktop.project("shop") });
const cardOf = (agent) => `article[aria-label="${agent.name}"]`;

async function openTab(t, title, script = "") {
  const page = await desktop.page(`<script>document.title = ${JSON.stringify(title)}; ${script}</script>`, { t });
  await window.click("Sessions");
  await window.shows(page.url());
  return page;
}

test("a session shows its client, project, port, tabs and calls", async (t) => {
  const page = await openTab(t, "Checkout", "console.error('one'); console.error('two')");
  await shop.call("get_page_info");
  const facts = [shop.name, "claude-code", "shop", `port ${shop.port}`, "Checkout", "Chrome", "Active", "2 errors"];
  for (const fact of [...facts, "get_page_info"]) await window.shows(fact, cardOf(shop));
  await page.close();
  await window.shows("No tab yet", cardOf(shop));
});

test("pausing a tab keeps agents out until it is resumed", async (t) => {
  await openTab(t, "Bank");
  await window.click("Pause access to Bank");
  await window.shows("Paused");
  assert.match(await shop.error("get_page_info"), /paused/);
  await window.shows("failed", ".calls");
  await window.click("Resume access to Bank");
  await window.lacks("Paused");
  assert.equal((await shop.json("get_page_info")).title, "Bank");
});

test("an origin can be given to another project, and its tab outlives that project's session", async (t) => {
  const admin = await desktop.agent({ cwd: desktop.project("admin") });
  const { origin } = new URL((await openTab(t, "Orders")).url());
  await window.click("Origins");
  await window.choose(`Project of ${origin}`, "admin");
  await window.click("Sessions");
  await window.shows("Orders", cardOf(admin));
  assert.equal((await shop.json("connection_status")).connected, false);

  await admin.close();
  await window.shows("Tabs with no session");
  await window.shows("Orders", ".group");
  await window.click("Origins");
  await window.choose(`Project of ${origin}`, "Automatic");
  await desktop.statusWhere(({ tabs }) => tabs[0].sessions.includes(shop.name));
});

test("a hostile title stays text, and inside its row", async (t) => {
  const markup = `<img src=x onerror="document.body.remove()"><b>bold</b>`;
  await openTab(t, `${markup}\u202e${"W".repeat(5000)}`);
  await window.shows(markup);
  const found = await window.evaluate(() => {
    const row = document.querySelector(".tab");
    return { elements: row.querySelectorAll("img, b").length, overflows: row.scrollWidth > row.clientWidth };
  });
  assert.deepEqual(found, { elements: 0, overflows: false });
});

test("the window has no capability, calls no tool and runs no foreign script", async () => {
  const refusal = (command, args) =>
    window.evaluate(
      (...call) => globalThis.__TAURI_INTERNALS__.invoke(...call).then(() => "ran", String),
      command,
      args,
    );
  for (const command of ["plugin:shell|execute", "plugin:autostart|enable", "plugin:window|close"]) {
    assert.match(await refusal(command, {}), /not allowed/);
  }
  const request = { method: "call", tool: "get_page_info", arguments: {}, session: null };
  assert.equal(await refusal("ask_hub", { request }), "the window may not call tools");

  const blocked = await window.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.head.append(Object.assign(document.createElement("script"), { text: "document.body.remove()" }));
      }),
  );
  assert.match(blocked, /^script-src/);
});

test("settings reach the hub, and a bad suffix is refused beside its field", async () => {
  await window.click("Settings");
  await window.click("Redact secrets");
  await window.click("Show the panel in pages");
  await window.replaceText("Host suffixes", "http://app.test");
  await window.click("Save");
  await window.shows('"http://app.test" is not a host suffix', "form");
  await window.replaceText("Host suffixes", `test *.Local${KEYS.enter}`);
  await window.lacks("is not a host suffix");
  const expected = { readable: true, hostSuffixes: [".test", ".local"], redactSecrets: false, showPanel: false };
  assert.deepEqual((await desktop.status()).settings, expected);
  const field = await window.control("Host suffixes");
  await eventually(async () => (await window.evaluate(({ value }) => value, field)) === ".test, .local");
});

test("a damaged settings file is reported, and a change that failed does not look made", async (t) => {
  const path = join(desktop.home, "settings.json");
  writeFileSync(path, "{ oops");
  t.after(() => rmSync(path));
  await window.click("Settings");
  const toggle = await window.control("Redact secrets");
  const isOn = () => window.evaluate(({ ariaChecked }) => ariaChecked, toggle);
  const before = await isOn();
  await window.click("Redact secrets");
  await window.shows(`${path} cannot be read`, ".toast");
  await window.shows("mend or remove it", ".view .notice");
  assert.equal(await isOn(), before);
  await window.click("Dismiss");
  assert.equal(await window.text(".toast"), "");
});

test("the keyboard alone reaches and works the controls", async (t) => {
  await openTab(t, "Cart");
  const focused = () =>
    window.evaluate(({ activeElement: it } = document) => ({
      name: it.ariaLabel ?? it.textContent,
      ring: getComputedStyle(it).outlineStyle,
    }));
  const tabTo = async (wanted) => {
    for (let presses = 0; presses < 20; presses++) {
      await window.press(KEYS.tab);
      const { name, ring } = await focused();
      if (name === wanted) return assert.equal(ring, "solid");
    }
    assert.fail(`Tab never reached "${wanted}"`);
  };
  await tabTo("Pause access to Cart");
  await window.press(KEYS.space);
  await window.shows("Paused");
  assert.equal((await focused()).name, "Resume access to Cart");

  await desktop.request({ method: "decideOrigin", origin: "https://a.example", decision: "allow" });
  await window.press(KEYS.control, "2");
  await window.control("Revoke https://a.example");
  await tabTo("Revoke https://a.example");
  await window.press(KEYS.enter);
  await window.lacks("a.example");
  assert.equal((await focused()).name, "Origins", "the heading takes over from a control that has gone");
});
