// Source lines with no bundler, the winning CSS rule, and what a page cannot make the hub fetch or read.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNames } from "../harness/dev-apps.mjs";
import { eventually, repository, useWorld } from "../harness/index.mjs";

const world = await useWorld();

const APP = `function total(order) {
  return order.lines.length;
}
document.querySelector("#sum").onclick = () => total({});
document.querySelector("#load").onclick = () => fetch("/missing");
console.log("started");
`;
const INDEX = `<!doctype html>
<html lang="en"><head>${world.scriptTag()}
<style>
  h1 { color: olive }
</style></head>
<body><h1>Orders</h1><button id="sum">Sum</button><button id="load">Load</button><button id="inline">Inline</button>
<script src="/static/app.js"></script>
<script>
  document.querySelector("#inline").onclick = () => {
    JSON.parse("{");
  };
</script></body></html>
`;
const STYLE = `@import "base.css";
@layer low, high;
@layer high { p { margin-top: 1px } }
@layer low { p#one { margin-top: 2px } }
main {
  color: navy;
  & > p {
    padding-inline: 3px;
  }
}
p { top: 4px !important; left: 5px }
@container (min-width: 9000px) { p { left: 6px } }
p {
  bottom: 7px;
  bottom: nonsense;
}
`;
const files = {
  "site/public/app.js": APP,
  "site/public/index.html": INDEX,
  "site/public/style.css": `\ufeff${STYLE.replaceAll("\n", "\r\n")}`,
  "site/public/base.css": "/* base */\np {\n  border: 8px solid;\n}\n",
  "other/app.js": "// Another file of the same name.\n",
  "tracked.js": "const told = 'tracked text';\n",
  ".gitignore": "ignored.js\n",
};
const root = world.project("project", files);
const agent = await world.agent({ cwd: root });
const fromDisk = (name, type) => (_, response) =>
  response.writeHead(200, { "content-type": type }).end(readFileSync(join(root, "site/public", name)));
const site = await world.site({
  "/": fromDisk("index.html", "text/html"),
  "/static/app.js": fromDisk("app.js", "text/javascript"),
  "/style.css": fromDisk("style.css", "text/css"),
  "/base.css": fromDisk("base.css", "text/css"),
});
const click = (selector) => agent.call("click", { selector });

async function open(t, url = `${site.url}/`) {
  const page = await world.open(url);
  t.after(() => page.close());
  return page;
}

async function checkPlainScripts() {
  assertNames(await click("#sum"), "from site/public/app.js:2 `return order.lines.length;`");
  assertNames(await click("#load"), "404  from site/public/app.js:5");
  assertNames(await click("#inline"), 'from site/public/index.html:10 `JSON.parse("{");`');
  assertNames(
    await agent.call("inspect_element", { selector: "h1", properties: ["color"] }),
    "site/public/index.html:4",
  );
}

test("plain and inline scripts, in the replies of actions and of the journal", async (t) => {
  await open(t);
  await checkPlainScripts();
  const logs = await agent.call("get_console_logs");
  assert.match(logs.json[1].stack, /^at total site\/public\/app.js:2 `.*`\nat .*site\/public\/app.js:4$/);
  assertNames(logs, 'from site/public/app.js:6 `console.log("started");`');
  assertNames(await agent.call("get_network_requests"), "from site/public/app.js:5");
  assertNames(await agent.call("get_timeline"), "from site/public/app.js:2");
});

test("the same through the proxy, which adds to the HTML", async (t) => {
  const untagged = INDEX.replace(world.scriptTag(), "");
  const bare = await world.site({ ...site.routes, "/": untagged });
  await open(t, (await agent.json("proxy", { action: "start", target: bare.url })).url);
  await checkPlainScripts();
});

test("what the dev server printed about a failure is told once", async (t) => {
  const server = `import { createServer } from "node:http";
    const server = createServer((request, response) => {
      try {
        if (request.method === "POST") request.body.total;
        response.setHeader("content-type", "text/html").end(\`<head></head><button onclick="fetch('/', {method: 'POST'})">Pay</button>\`);
      } catch (error) {
        process.stderr.write(error.stack + "\\n", () => response.writeHead(500).end());
      }
    }).listen(0, "127.0.0.1", () => console.log("Local: http://localhost:" + server.address().port));`;
  const scripts = JSON.stringify({ scripts: { dev: "node server.mjs" } });
  const own = await world.agent({ cwd: world.project("shop", { "server.mjs": server, "package.json": scripts }) });
  t.after(own.close);
  const { id, proxyUrl } = await own.json("proc", { action: "start", script: "dev" });
  await open(t, proxyUrl);
  const first = await own.call("click", { selector: "button" });
  await eventually(async () => /server\.mjs:4/.test((await own.call("proc", { action: "output", id })).text));
  // The output has its own way to the hub, and may come after the response.
  const later = [await own.call("click", { selector: "html" }), await own.call("click", { selector: "html" })];
  const told = [first, ...later].flatMap(({ text }) => text.match(/dev server printed .*/g) ?? []);
  assert.deepEqual(told, [
    `dev server printed "TypeError: Cannot read properties of undefined (reading 'total')" at server.mjs:4`,
  ]);
  await own.call("proc", { action: "stop", id });
});

test("the demo", async (t) => {
  const url = await world.request({ method: "demo" });
  await open(t, url);
  const line = readFileSync(join(repository, "bridge/hub/demo/app.js"), "utf8")
    .split("\n")
    .findIndex((text) => text.includes("invoice.contact.email"));
  assertNames(await click("tr:nth-child(2) button"), `from app.js:${line + 1} \`say(`);
});

test("a script that was edited after the page loaded it gives no line until the reload", async (t) => {
  const page = await open(t);
  t.after(() => writeFileSync(join(root, "site/public/app.js"), APP));
  // The same size, and a plausible position on the old line.
  const [first, second, third, ...rest] = APP.split("\n");
  writeFileSync(
    join(root, "site/public/app.js"),
    [rest[0], rest[1], first, second, third, ...rest.slice(2)].join("\n"),
  );
  assertNames(await click("#sum"), "from site/public/app.js (line unknown: changed since the page loaded it; reload)");
  await page.reload();
  assertNames(await click("#sum"), "from site/public/app.js:4");
});

test("a frame that reloads runs the edited script, and the error from before keeps its own", async (t) => {
  site.routes["/framed"] = '<iframe src="/"></iframe>';
  const page = await open(t, `${site.url}/framed`);
  t.after(() => writeFileSync(join(root, "site/public/app.js"), APP));
  assertNames(await click("#sum"), "from site/public/app.js:2");
  writeFileSync(join(root, "site/public/app.js"), `// Two more\n// lines\n${APP}`);
  await page.frames()[1].goto(`${site.url}/`);
  assertNames(await click("#sum"), "from site/public/app.js:4");
  const stacks = (await agent.json("get_console_logs", { levels: ["error"] })).map(({ stack }) => stack.split(" `")[0]);
  assert.deepEqual(stacks, Array(2).fill("at total site/public/app.js:4"));
});

test("the cascade is the browser's: layers, queries, nesting, importance, inheritance and imports", async (t) => {
  site.routes["/cascade"] = `<link rel="stylesheet" href="/style.css">
    <main><p id="one" style="position: relative; top: 0">Text</p><button>Go</button></main>`;
  const page = await open(t, `${site.url}/cascade`);
  const rules = () => page.evaluate(() => [...document.styleSheets[0].cssRules].map((rule) => rule.cssText));
  const before = await rules();
  const properties = ["margin-top", "color", "padding-left", "top", "left", "bottom", "border", "position", "float"];
  const { notes } = await agent.call("inspect_element", { selector: "p", properties });
  assert.deepEqual(notes.replaceAll("site/public/", "").split("\n"), [
    'margin-top: 1px set by "p" style.css:3',
    'color: rgb(0, 0, 128) set by "main" style.css:6, inherited from main',
    'padding-left: 3px set by "main & > p" style.css:8',
    'top: 4px set by "p" style.css:11',
    'left: 5px set by "p" style.css:11',
    'bottom: 7px set by "p" style.css:13',
    'border: 8px solid rgb(0, 0, 128) set by "p" base.css:3',
    "position: relative set by its style attribute",
    "float: none set by no rule of the page",
  ]);
  assert.deepEqual(await rules(), before);
  assertNames(
    await agent.call("inspect_element", { selector: "button", properties: ["color"] }),
    "no rule of the page",
  );
});

/** Has the page log an error with a stack that it made up, and returns all that the agent then sees. */
async function forge(page, ...urls) {
  for (const url of urls) {
    await page.evaluate(
      (stack) => console.error(Object.assign(new Error("forged"), { stack })),
      `Error\n    at f (${url}:1:1)`,
    );
  }
  return agent.call("get_console_logs");
}

const scriptWithMap = (map) => `f();\n//# sourceMappingURL=${map}`;
const mapOf = (source) => JSON.stringify({ version: 3, sources: [source], names: [], mappings: "AAAA" });

async function watchedServer(text) {
  const server = await world.site({ "/a.js": text, "/a.map": mapOf("a.js") });
  const asked = [];
  server.server.on("request", (request) => asked.push(request.url));
  return { ...server, asked };
}

test("a page cannot make the hub read a file that git does not track", async (t) => {
  const hidden = "const kept = 'private text';\n";
  for (const path of ["../outside.js", "untracked.js", "ignored.js"]) writeFileSync(join(root, path), hidden);
  symlinkSync(join(root, "../outside.js"), join(root, "link.js"));
  symlinkSync(join(root, "ignored.js"), join(root, "inner-link.js"));
  execFileSync("git", ["add", "link.js", "inner-link.js"], { cwd: root });
  const sources = ["../outside.js", "untracked.js", "ignored.js", "link.js", "inner-link.js", "tracked.js"].flatMap(
    (path) => [path, `${root}/${path}`, `file://${root}/${path}`, `/@fs${root}/${path}`],
  );
  for (const [index, source] of sources.entries()) {
    Object.assign(site.routes, { [`/${index}.js`]: scriptWithMap(`${index}.json`), [`/${index}.json`]: mapOf(source) });
  }
  const urls = sources.map((_, index) => `${site.url}/${index}.js`);
  const logs = await forge(await open(t), ...urls, `file://${root}/untracked.js`);
  assert.equal(logs.json.filter(({ stack }) => stack?.includes("tracked.js:1 `const told")).length, 4);
  assert.doesNotMatch(logs.text, /private text/);
});

test("the hub follows no redirect, and shows nothing that another port answers as it is", async (t) => {
  const [target, neighbour] = [await watchedServer("f();"), await watchedServer("private text")];
  const redirect = (_, response) => response.writeHead(302, { location: `${target.url}/a.js` }).end();
  Object.assign(site.routes, { "/moved.js": redirect, "/moved.json": redirect, "/b.js": scriptWithMap("moved.json") });
  const logs = await forge(await open(t), `${site.url}/moved.js`, `${site.url}/b.js`, `${neighbour.url}/a.js`);
  assertNames(logs, "moved.js (line unknown: its script or map could not be fetched)", "b.js (line unknown", "a.js:1");
  assert.deepEqual([target.asked, neighbour.asked], [[], ["/a.js"]]);
  assert.doesNotMatch(logs.text, /private text/);
});

test("a page from elsewhere cannot make the hub ask a local server", async (t) => {
  const local = await watchedServer(scriptWithMap("a.map"));
  const origin = `http://shop.example:${site.port}`;
  await world.cli(["origins", "allow", origin]);
  site.routes["/empty"] = "";
  const page = await open(t, `${origin}/empty`);
  const logs = await forge(page, `${local.url}/a.js`, `http://127.0.0.1:${local.port}/a.js`);
  assert.equal(logs.json.filter(({ args }) => `${args}`.includes("forged")).length, 2);
  assert.deepEqual(local.asked, []);
});

test("a map that is endless or broken costs its line and nothing else", async (t) => {
  const endless = (_, response) => {
    const write = () => response.destroyed || response.write(" ".repeat(1 << 20), write);
    write();
  };
  const overflowing = JSON.stringify({ version: 3, sources: ["x.js"], names: [], mappings: "AADA" });
  Object.assign(site.routes, { "/endless.json": endless, "/broken.json": "{", "/negative.json": overflowing });
  const names = ["endless", "broken", "negative"];
  for (const name of names) site.routes[`/${name}.js`] = scriptWithMap(`${name}.json`);
  const logs = await forge(await open(t), ...names.map((name) => `${site.url}/${name}.js`));
  assertNames(logs, "endless.js (line unknown", "broken.js (line unknown", "x.js (line unknown");
});
