// The line that a reply names is the app's own, in a file that exists.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { eventually, repository, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const files = {
  "src/api.js": `export async function api(path) {\n  await null;\n  const response = await fetch(path);\n  if (!response.ok) throw new Error("refused");\n}\n`,
  "src/basket.js": `import { api } from "./api.js";\ndocument.querySelector("button").onclick = async () => {\n  await api("/missing");\n};\n`,
  "templates/index.html": "<!doctype html>\n{% block content %}{% endblock %}\n".repeat(9),
};
const root = world.project("shop", files);
const agent = await world.agent({ cwd: root });
const served = { "/src/api.js": files["src/api.js"], "/src/basket.js": files["src/basket.js"] };
const click = async () => (await agent.call("click", { selector: "button" })).text;

test("a failure inside a shared wrapper also names the first caller in another file", async (t) => {
  await world.page(`<button>Buy</button><script type="module" src="/src/basket.js"></script>`, { t, routes: served });
  const reply = await click();
  assert.match(reply, /GET \/missing 404 {2}from src\/api\.js:3 `.*` < src\/basket\.js:3$/m);
  assert.match(reply, /refused.* from src\/api\.js:4 `.*` < src\/basket\.js:3$/m);
  for (const tool of ["get_network_requests", "get_timeline"]) {
    assert.match((await agent.call(tool)).text, /src\/api\.js:3.* < src\/basket\.js:3/);
  }
});

for (const name of ["htmx.js", "htmx.min.js"]) {
  test(`a vendored ${name} is not blamed, and the element is named`, async (t) => {
    const routes = {
      [`/static/${name}`]: readFileSync(join(repository, "tests/node_modules/htmx.org/dist", name), "utf8"),
    };
    await world.page(`<button id="save" hx-post="/missing">Save</button><script src="/static/${name}"></script>`, {
      t,
      routes,
    });
    const reply = await click();
    assert.match(reply, /POST \/missing 404 {2}from button#save$/m);
    assert.doesNotMatch(reply, /htmx(\.min)?\.js/);
  });
}

test("a file on a map's x_google_ignoreList is passed over", async (t) => {
  const options = { absWorkingDir: root, bundle: true, sourcemap: true, write: false, outfile: "bundle.js" };
  const [map, code] = buildSync({ ...options, entryPoints: ["src/basket.js"] }).outputFiles.map(({ text }) => text);
  const parsed = JSON.parse(map);
  const ignoring = JSON.stringify({ ...parsed, x_google_ignoreList: [parsed.sources.indexOf("src/api.js")] });
  await world.page(`<button>Buy</button><script src="/bundle.js"></script>`, {
    t,
    routes: { "/bundle.js": code, "/bundle.js.map": (_, response) => response.end(ignoring) },
  });
  assert.match(await click(), /404 {2}from src\/basket\.js:3 /);
});

test("a server-rendered page is named by its URL, and is never requested again", async (t) => {
  const requests = [];
  const page = (request, response) => {
    requests.push(request.url);
    response.setHeader("content-type", "text/html");
    response.end(`<!doctype html>\n${world.scriptTag()}<style>button { color: red }</style>\n<button>Undo</button>
      <script>document.querySelector("button").onclick = () => null.undo();\nconsole.error(new Error("early"))</script>`);
  };
  const paths = ["/", "/orders/7/cancel", "/packages/chart.js"];
  const site = await world.site(Object.fromEntries(paths.map((path) => [path, page])));
  for (const path of paths) {
    const opened = await world.open(site.url + path);
    t.after(() => opened.close());
    assert.ok((await click()).includes(`from served page ${path}, line 4 of its HTML`), path);
    const inspection = await agent.call("inspect_element", { selector: "button", properties: ["color"] });
    assert.ok(inspection.notes.includes(`set by "button" served page ${path}`), inspection.notes);
    assert.doesNotMatch((await agent.call("get_console_logs")).text, /index\.html/);
  }
  assert.deepEqual(requests, paths);
});

test("reloads with a large map do not grow the hub", { skip: process.platform !== "linux" }, async (t) => {
  let version = 0;
  const map = (_, response) => {
    const sourcesContent = [`throw new Error("x");\n${`// version ${version++ >> 1}\n`.repeat(300_000)}`];
    response.end(
      JSON.stringify({
        version: 3,
        sources: ["big.js"],
        sourcesContent,
        names: [],
        mappings: `AAAA${";AACA".repeat(700_000)}`,
      }),
    );
  };
  const routes = { "/big.js": `throw new Error("x");\n//# sourceMappingURL=big.js.map`, "/big.js.map": map };
  const page = await world.page(`<script src="/big.js"></script>`, { t, routes });
  const { pid } = await world.status();
  const megabytes = () => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/RssAnon:\s+(\d+)/)[1]) / 1024;
  for (let reloads = 0; reloads < 8; reloads++) {
    await page.reload();
    await agent.call("get_console_logs", { limit: 1 });
  }
  await eventually(() => assert.ok(megabytes() < 50, `${megabytes()} MB`));
});
