// Six ordinary bugs in a Vite and React app: one call names the line to edit, and one call shows the fix.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNames, startApp, tokensOf, vite } from "../harness/dev-apps.mjs";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();

const ways = {
  async "the proxy"(t) {
    const app = await startApp(t, world, "billing", vite("react"), { tagged: false });
    return [app, (await app.agent.json("proxy", { action: "start", target: app.url })).url];
  },
  async "the Vite adapter"(t) {
    const app = await startApp(t, world, "billing", vite("react", { adapter: true }), { tagged: false });
    return [app, app.url];
  },
};

for (const [way, start] of Object.entries(ways)) {
  test(`through ${way}`, async (t) => {
    const [app, url] = await start(t);
    const page = await app.open("#add", url);
    const { agent } = app;

    const bug = (name, check) =>
      t.test(name, (t) =>
        check(async (tool, args, limit = 300) => {
          const reply = await agent.attempt(tool, args);
          const tokens = tokensOf(reply);
          t.diagnostic(`${tool}: ${tokens} tokens`);
          assert.ok(tokens <= limit, `${tokens} tokens:\n${reply.text}`);
          return reply;
        }),
      );

    await bug("a swallowed 422", async (call) => {
      const file = "web/src/InvoiceDialog.jsx";
      await agent.call("click", { selector: "#new" });
      const reply = await call("click", { selector: "#send" });
      assertNames(reply, `POST /api/invoices 422  from ${app.at(file, "await fetch")} \`await fetch(`);
      assertNames(reply, 'sent {"amount":"12,50"}', "amount must be a number", '- dialog "New invoice"');

      await app.hotEdit(page, file, "{ amount }", '{ amount: Number(amount.replace(",", ".")) }');
      const steps = ["#new", "#send"].map((selector) => ({ action: "click", selector }));
      assertNames(await call("act", { steps }), "POST /api/invoices 201", `hot update: ${file}`, "no errors logged");
    });

    await bug("a button under an invisible overlay", async (call) => {
      const file = "web/src/styles/index.css";
      const reply = await call("click", { selector: "#export" });
      assert.ok(reply.isError);
      assertNames(reply, app.at("web/src/Toolbar.jsx", "toast-layer"), app.at(file, "position: absolute"));
      assertNames(reply, `opacity: 0 set by ".toast-layer" ${app.at(file, "opacity: 0")}`);

      await app.hotEdit(page, file, "opacity: 0;", "opacity: 0;\n  pointer-events: none;");
      assertNames(await call("click", { selector: "#export" }), "Exported");
    });

    await bug("a label clipped by an imported stylesheet", async (call) => {
      const file = "web/src/styles/badge.css";
      const reply = await call("inspect_element", { selector: "#customer" }, 600);
      assertNames(reply, `overflow: hidden set by ".badge" ${app.at(file, "overflow: hidden")}`);
      assertNames(reply, `width: 80px set by ".badge" ${app.at(file, "width: 80px")}`);
      assert.doesNotMatch(reply.notes, /covered/);

      await app.hotEdit(page, file, "width: 80px", "min-width: 80px");
      const fixed = await call("inspect_element", { selector: "#customer" }, 600);
      assert.doesNotMatch(fixed.text, /clipped/);
    });

    await bug("a crash in a child after choosing in a custom select", async (call) => {
      const file = "web/src/Price.jsx";
      const steps = [{ action: "select", selector: "#plan", value: "Enterprise" }];
      const reply = await call("act", { steps });
      assertNames(reply, `${app.at(file, "plan.price.monthly")} \`const monthly = plan.price.monthly;\``);
      assertNames(reply, 'in Price {"plan":{"name":"Enterprise","price":null}}');

      await app.hotEdit(page, file, "plan.price.monthly", "plan.price?.monthly");
      await page.waitForSelector("#plan");
      assertNames(await call("act", { steps }), "Ask us", "no errors logged");
    });

    await bug("a stale memo that never reaches the page", async (call) => {
      const file = "web/src/Cart.jsx";
      const reply = await call("click", { selector: "#add" });
      assertNames(reply, `state Cart.seats 1 → 2  ${app.at(file, "useState(1)")}`, "nothing changed");
      assertNames(reply, `useMemo reads seats but did not run again  ${app.at(file, "seats * 9")}`);
      assert.doesNotMatch(reply.text, /NumberFormat/);

      await app.hotEdit(page, file, "seats * 9, []", "seats * 9, [seats]");
      const fixed = await call("click", { selector: "#add" });
      assertNames(fixed, "€27.00");
      assert.doesNotMatch(fixed.text, /useMemo|state /);
    });

    await bug("an error just before a redirect", async (call) => {
      const file = "web/src/Account.jsx";
      const reply = await call("click", { selector: "#sign-out" });
      assertNames(reply, "Sign-out failed", app.at(file, "removeItem"), "navigated to /?signed-out");

      await page.waitForSelector("#sign-out");
      await app.hotEdit(page, file, ")).id", "))?.id");
      assertNames(await call("click", { selector: "#sign-out" }), "navigated to /?signed-out", "no errors logged");
    });
  });
}
