import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { installPackages } from "../../scripts/lib/packages.mjs";
import { APPS, PLAIN_PAGE, playwrightSuite } from "../apps/adapters/apps.mjs";
import { installAdapters } from "../harness/adapters.mjs";
import { CHROMIUM_FLAGS, chromiumPath } from "../harness/browsers.mjs";
import { eventually, freePorts, lineMatching, repository, useWorld } from "../harness/index.mjs";

const frameworks = join(repository, "tests/apps/adapters");
// Inside that folder, because Turbopack follows no link out of its root.
const work = join(frameworks, ".work");
installPackages(frameworks);
rmSync(work, { recursive: true, force: true });
installAdapters(work);
const installed = createRequire(join(work, "package.json"));

const world = await useWorld();
world.defer(() => rmSync(work, { recursive: true, force: true, maxRetries: 10 }));
const agent = await world.agent({ cwd: work });
const COMPILE_TIME = 240_000;
const env = {
  PATH: join(frameworks, "node_modules/.bin") + delimiter + process.env.PATH,
  NEXT_TELEMETRY_DISABLED: "1",
  NUXT_TELEMETRY_DISABLED: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
};

function writeApp(name, files, dependencies) {
  const manifest = JSON.stringify({ name: `app-${name}`, type: "module", dependencies });
  for (const [path, text] of Object.entries({ "package.json": manifest, ...files })) {
    mkdirSync(dirname(join(work, name, path)), { recursive: true });
    writeFileSync(join(work, name, path), text);
  }
  return join(work, name);
}

function launch(commandLine, cwd, own = world) {
  const [command, ...args] = commandLine.split(" ");
  const child = Object.assign(own.spawn(command, args, { cwd, env }), { printed: "" });
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (child.printed += chunk));
  return child;
}

function filesMatching(folder, pattern) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return paths.filter((path) => pattern.test(readFileSync(path, "latin1")));
}

/** The app's first log shows that the script ran before it. */
async function drive(driver, tab) {
  const logs = await eventually(async () => {
    const logs = await driver.json("get_console_logs", { tab });
    assert.match(JSON.stringify(logs), /app ready/);
    return logs;
  }, COMPILE_TIME);
  assert.match(JSON.stringify(logs), /app started/);
  assert.deepEqual(
    logs.filter((log) => log.level === "error"),
    [],
  );
  await driver.call("click", { selector: "text=Clicks", tab });
  assert.equal((await driver.json("query_dom", { selector: "text=Clicks", tab }))[0].textContent, "Clicks: 1");
}

for (const [name, app] of Object.entries(APPS)) {
  test(`${name}: absent from a production build, connected in development`, async (t) => {
    const cwd = writeApp(name, app.files, app.dependencies);
    const build = launch(app.build, cwd);
    assert.equal((await build.exited)[0], 0, build.printed);
    assert.notDeepEqual(filesMatching(join(cwd, app.output), /app started/), []);
    assert.deepEqual(filesMatching(join(cwd, app.output), /tabwire\.js|tabwire\/ping|TABWIRE_(URL|HUB)/), []);

    const port = await freePorts();
    const url = `http://localhost:${port}/`;
    const server = launch(`${app.dev} ${port}`, cwd);
    t.after(server.stop);
    await eventually(async () => assert.match(await (await fetch(url)).text(), /Clicks/, server.printed), COMPILE_TIME);
    const page = await (await world.browser()).newPage();
    t.after(() => page.close());
    await page.goto(url, { timeout: COMPILE_TIME });
    await drive(agent, (await world.tabAt(url)).id);
  });
}

test("playwright: an agent joins a running test, whose page has no panel", async () => {
  const site = await world.site({ "/": PLAIN_PAGE });
  const suite = playwrightSuite(site.url, { executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  const runner = launch("playwright test --reporter=line", writeApp("playwright", suite));
  const sawClick = lineMatching(runner.stdout, /the test saw the click/, COMPILE_TIME);
  const { id } = await world.tabAt(site.url);
  await drive(agent, id);
  await sawClick;
  await agent.attempt("set_text", { selector: "button", text: "Done", tab: id });
  assert.equal((await runner.exited)[0], 0, runner.printed);
});

test("playwright: a page that opened before any hub connects once one runs", async (t) => {
  const own = await useWorld(t);
  const site = await own.site({ "/": PLAIN_PAGE });
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  await installed("tabwire/playwright").tabwire(page, { url: `ws://127.0.0.1:${own.port}` });
  await page.goto(site.url);
  const late = await own.agent();
  await own.tabAt(site.url);
  assert.equal((await late.json("get_page_info")).title, "App");
});

test("the URL beats the port, and Tabwire's names beat Feedthrough's", async () => {
  const dialled = async (variables) => {
    const program = `console.log(require("tabwire/cypress").withTabwire({}).env.TABWIRE_HUB)`;
    const child = world.spawn("node", ["-e", program], { cwd: work, env: { TABWIRE_PORT: "", ...variables } });
    const [output, errors] = await Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
    return (output.join("") || errors.join("")).trim();
  };
  assert.equal(await dialled({}), "http://127.0.0.1:8765");
  assert.equal(await dialled({ FEEDTHROUGH_PORT: " 9001 " }), "http://127.0.0.1:9001");
  assert.equal(await dialled({ FEEDTHROUGH_PORT: "9001", TABWIRE_PORT: "9002" }), "http://127.0.0.1:9002");
  assert.equal(
    await dialled({ TABWIRE_PORT: "9002", FEEDTHROUGH_URL: "ws://localhost:9003/" }),
    "http://localhost:9003",
  );
  assert.equal(
    await dialled({ FEEDTHROUGH_URL: "ws://a.test", TABWIRE_URL: "wss://b.test/hub/" }),
    "https://b.test/hub",
  );
  assert.match(await dialled({ TABWIRE_PORT: "80x" }), /TABWIRE_PORT is "80x"; set it to a number/);
  assert.match(await dialled({ TABWIRE_URL: "localhost:9003" }), /TABWIRE_URL is "localhost:9003"; set it to a URL/);
});
