// Every tool, through MCP and through `tabwire call`, on a page and a journal of one size and of ten times that.
import assert from "node:assert/strict";
import { startWorld } from "../harness/index.mjs";
import { table, timed } from "./measure.mjs";
import { APP_PAGE, sharedRoutes, tablePage } from "./pages.mjs";

/** Only on the first load, so that the time of a reload is not that of these requests. */
const history = (entries) => `<script type="module">
const count = sessionStorage.hasHistory ? 0 : ${entries};
sessionStorage.hasHistory = true;
for (let n = 0; n < count; n++) console.log("entry", n, await (await fetch("/api/quick")).json());
document.body.append("history is full");
</script>`;

const PAGES = [
  ["5,000 elements", tablePage(625) + history(100)],
  ["50,000 elements", tablePage(6250) + history(1000)],
  ["Material UI app", APP_PAGE + history(100)],
];

let turn = 0;
/** Tool, arguments, a part of the right answer, and a label where the tool comes twice. */
const CALLS = [
  ["get_instructions", {}, "Tabwire"],
  ["connection_status", {}, '"connected":true'],
  ["get_page_info", {}, '"readyState":"complete"'],
  ["get_console_logs", {}, "entry"],
  ["get_network_requests", {}, "/api/quick"],
  ["get_timeline", {}, "/api/quick"],
  ["query_dom", { selector: "#status" }, "count"],
  ["query_dom", { selector: "*" }, "offset=", "*"],
  ["query_dom", { selector: "text=Order 99" }, "Order 99", "text="],
  ["query_dom", { selector: 'role=button[name="Slow"]' }, "slow", "role="],
  ["get_html", { selector: "body" }, "Orders"],
  ["inspect_element", { selector: "#bump" }, '"hittable":true'],
  ["snapshot", {}, "Bump"],
  ["snapshot", { find: "Order 99" }, "Order 99", "find"],
  ["screenshot", {}, ""],
  ["evaluate", { code: "6 * 7" }, "42"],
  ["wait_for", { selector: "#status" }, ""],
  ["click", { selector: "#bump" }, "count"],
  ["hover", { selector: "#slow" }, "button"],
  ["press_key", { selector: "#bump", key: "Enter" }, "count"],
  ["fill", () => ({ selector: "#name", value: `n${turn++}` }), "hello"],
  [
    "act",
    {
      steps: [
        { action: "type", selector: "#name", value: "a" },
        { action: "click", selector: "#bump" },
      ],
    },
    "count",
  ],
  ["set_style", { selector: "h1", properties: { color: "red" } }, "red"],
  ["set_attribute", { selector: "h1", name: "title", value: "new" }, "new"],
  ["set_text", { selector: "h1", text: "Orders!" }, "Orders!"],
  ["mock_network", { url: "/api/none", status: 500 }, "active"],
  ["reset_overrides", {}, "reverted"],
  ...["dom", "css", "security", "quality", "performance", "accessibility"].map((kind) => [
    "audit",
    { kind },
    "{",
    kind,
  ]),
  ["show_user", { selector: "#bump" }, ""],
  ["get_user_messages", {}, ""],
  ["proxy", { action: "list" }, ""],
  ["proc", { action: "detect" }, "dev"],
  ["navigate", { url: "reload", timeout: 20_000 }, ""],
];

async function timeCalls(body, routes, withCli) {
  const world = await startWorld();
  try {
    const agent = await world.agent({ cwd: world.project("app", { "package.json": '{"scripts":{"dev":"true"}}' }) });
    const site = await world.site({ ...routes, "/": body });
    world.openPlainChromium(site.url, ["--window-size=1280,860"]);
    await world.tabAt(site.url);
    await agent.call("wait_for", { text: "history is full", timeout: 40_000 });
    const viaMcp = async (tool, args) => (await agent.call(tool, args)).text;
    const viaCli = async (tool, args) => {
      const { code, stdout } = await world.cli(["call", tool, JSON.stringify(args), "--session", agent.name]);
      assert.equal(code, 0, stdout);
      return stdout;
    };
    const times = [];
    for (const [tool, args, expected] of CALLS) {
      const time = (via) =>
        timed(
          async () => {
            const reply = await via(tool, typeof args === "function" ? args() : args);
            assert.ok(reply.includes(expected), `${tool}: no ${expected} in ${reply.slice(0, 300)}`);
          },
          { runs: 30, budget: 400 },
        );
      times.push({ mcp: await time(viaMcp), cli: withCli ? await time(viaCli) : undefined });
    }
    const { tools } = await agent.client.listTools();
    assert.deepEqual(
      tools.filter(({ name }) => !CALLS.some(([tool]) => tool === name)),
      [],
    );
    return times;
  } finally {
    await world.close();
  }
}

export default async function tools() {
  const routes = await sharedRoutes();
  const results = [];
  for (const [, body] of PAGES) results.push(await timeCalls(body, routes, results.length === 0));
  const [small, large, app] = results;
  const lines = CALLS.map(([tool, , , label], index) => [
    `\`${tool}\`${label ? ` ${label}` : ""}`,
    ...[small[index].mcp, small[index].cli, large[index].mcp, large[index].mcp / small[index].mcp, app[index].mcp],
  ]);
  const [worst] = lines.toSorted((a, b) => b[4] - a[4]);
  return {
    rows: [{ work: `The worst growth at ten times the size: ${worst[0]}`, value: worst[4], unit: "×", target: 10 }],
    tables: [table(["Milliseconds", PAGES[0][0], "by `tabwire call`", PAGES[1][0], "growth, ×", PAGES[2][0]], lines)],
  };
}
