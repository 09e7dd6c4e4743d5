// Tabwire beside the libraries that patch the browser, and what it shows of libraries' objects.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../harness/bundle.mjs";
import { assertNames } from "../harness/dev-apps.mjs";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const ROOT = '<div id="root"></div><script src="/app.js"></script>';
const RENDER = `import { createRoot } from "react-dom/client";
  createRoot(document.getElementById("root")).render(<App />);`;

async function open(t, source, selector, routes = {}) {
  const page = await world.page(ROOT, { t, routes: { "/app.js": await bundle(source), ...routes } });
  await page.waitForSelector(selector);
  return page;
}

const logs = async (levels) => (await agent.json("get_console_logs", { levels })).map(({ args }) => args);

for (const order of ["before", "after"]) {
  test(`with zone.js ${order} the script, Tabwire schedules nothing in the app's zone`, async (t) => {
    // As Angular does, the app checks itself whenever a callback of its zone has run, and a template may log.
    const app = `let checks = 0; const tasks = [];
      const zone = Zone.current.fork({
        name: "app",
        onInvokeTask(parent, _, target, task, self, args) {
          tasks.push(task.source);
          parent.invokeTask(target, task, self, args);
          if (checks++ < 50) zone.run(() => console.log("checked"));
        },
      });
      zone.run(() => document.querySelector("button").addEventListener("click", function save() {
        history.pushState(null, "", "#saved");
        const request = new XMLHttpRequest();
        request.open("GET", "/saved.json");
        request.send();
      }));`;
    const scripts = ['<script src="/zone.js"></script>', world.scriptTag()];
    const head = (order === "before" ? scripts : scripts.reverse()).join("");
    const routes = { "/zone.js": await bundle('import "zone.js"'), "/zoned.js": app, "/saved.json": "{}" };
    const page = await world.page(`<!doctype html>${head}<button>Save</button><script src="/zoned.js"></script>`, {
      t,
      routes,
    });
    await page.mouse.click(20, 15);
    await eventually(async () => assert.equal((await agent.json("get_network_requests"))[0].status, 200));
    assert.deepEqual(await page.evaluate("tasks"), ["HTMLButtonElement.addEventListener:click", "XMLHttpRequest.send"]);
    assert.deepEqual(await logs(), [["checked"], ["checked"]]);
  });
}

test("react-devtools-core installs its own hook, and Tabwire joins it", async (t) => {
  const backend = `import { connectWithCustomMessagingProtocol as connect, initialize } from "react-devtools-core/backend";
    initialize();
    window.heard = [];
    connect({ onSubscribe() {}, onUnsubscribe() {}, onMessage: (event) => heard.push(event) });`;
  const app = `import { useState } from "react";
    function Price({ plan }) { return <p>{plan.price}</p>; }
    function App() {
      const [plan, setPlan] = useState({ price: 9 });
      return <button onClick={() => setPlan(null)}><Price plan={plan} /></button>;
    }
    ${RENDER}`;
  const routes = { "/backend.js": await bundle(backend), "/app.js": await bundle(app) };
  const page = await world.page(`<script src="/backend.js"></script>${ROOT}`, { t, routes });
  assert.deepEqual(await logs(["error"]), []);
  await page.waitForFunction(() => window.heard.includes("operations"));
  assertNames(await agent.call("click", { selector: "button" }), 'in Price {"plan":null}');
});

test("a hook that Fast Refresh has patched stays the page's hook", async (t) => {
  const page = await world.page("", { t });
  const isOwn = () => page.evaluate(() => Object.hasOwn(window, "__REACT_DEVTOOLS_GLOBAL_HOOK__"));
  assert.equal(await isOwn(), false);
  await page.evaluate("void (__REACT_DEVTOOLS_GLOBAL_HOOK__.onCommitFiberRoot = () => {})");
  assert.equal(await isOwn(), true);
});

test("a Vue warning is its message, and refs and Pinia stores are their data", async (t) => {
  const app = `import { computed, createApp, h, reactive, ref, toRef } from "vue";
    import { createPinia, defineStore } from "pinia";
    const useCart = defineStore("cart", { state: () => ({ items: [{ id: 1 }] }), actions: { add() {} } });
    const useUser = defineStore("user", () => ({ name: ref("Ada"), greeting: computed(() => "Hi") }));
    const Price = { name: "Price", props: { amount: Number }, render: () => h("p", "9") };
    const Row = { name: "Row", props: ["rows", "cart"], render: () => h(Price, { amount: "9" }) };
    const rows = Array.from({ length: 200 }, (_, id) => ({ id, title: "A long title ".repeat(5) }));
    createApp({
      name: "Shop",
      setup() {
        const settings = reactive({ tags: new Set(["new"]) });
        console.log(useCart(), useUser(), ref(null), toRef(settings, "tags"), settings.tags);
        return () => h(Row, { rows, cart: useCart() });
      },
    }).use(createPinia()).mount("#root");`;
  await open(t, app, "p");
  const tags = { Set: ["new"] };
  assert.deepEqual((await logs(["log"])).at(-1), [{ items: [{ id: 1 }] }, { name: "Ada" }, null, tags, tags]);
  const message =
    '[Vue warn]: Invalid prop: type check failed for prop "amount". Expected Number with value 9, got String with value "9".';
  assert.deepEqual((await logs(["warn"])).at(-1), [message, "in Price < Row < Shop"]);
});

test("a query as state is its data, and its dev tools are no part of the app", async (t) => {
  const app = `import { QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
    import { ReactQueryDevtools } from "@tanstack/react-query-devtools";
    let version = 0;
    function Todos() {
      const todos = useQuery({ queryKey: ["todos"], queryFn: async () => [{ title: "Milk " + ++version }] });
      return <button id="again" onClick={() => todos.refetch()}>{todos.data?.[0].title}</button>;
    }
    const client = new QueryClient();
    const App = () => <QueryClientProvider client={client}><Todos /><ReactQueryDevtools initialIsOpen /></QueryClientProvider>;
    ${RENDER}`;
  await open(t, app, ".tsqd-query-row");
  const state = '[{"queryKey":["todos"],"status":"success","data":[{"title":"Milk 1"}]}]';
  assertNames(await agent.call("inspect_element", { selector: "#again" }), `component Todos state ${state}`);
  assert.deepEqual(
    (await agent.json("query_dom", { selector: "button" })).map(({ id }) => id),
    ["again"],
  );
  assert.doesNotMatch((await agent.call("snapshot")).text, /tanstack|todos/i);
  const { notes } = await agent.call("click", { selector: "#again" });
  assert.deepEqual(notes.match(/^[-+~] .*/gm), ['~ button "Milk 2"'], notes);
  assert.notDeepEqual(await agent.json("query_dom", { selector: ".tsqd-parent-container >>> button" }), []);
});

test("classes that libraries change at every action do not crowd out its result", async (t) => {
  await world.page(
    `<form class="ng-untouched ng-pristine ng-invalid"><fieldset class="ng-untouched ng-invalid"><div class="ng-invalid">
      <input class="ng-untouched ng-pristine ng-invalid"></div></fieldset></form><p class="plan"></p>
    <button id="touch" onclick="mark('untouched', 'touched'); mark('pristine', 'dirty')">Touch</button>
    <button id="mend" onclick="mark('invalid', 'valid'); document.querySelector('p').classList.add('paid')">Mend</button>
    <script>function mark(from, to) {
      for (const { classList } of document.querySelectorAll(".ng-" + from)) classList.replace("ng-" + from, "ng-" + to);
    }</script>`,
    { t },
  );
  assert.match((await agent.call("click", { selector: "#touch" })).notes, /nothing changed/);
  const { notes } = await agent.call("click", { selector: "#mend" });
  assert.equal(notes.match(/ng-valid -ng-invalid/g).length, 1, notes);
  assert.match(notes, /class \+paid/);
});
