import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connectAgent } from "../harness/agent.mjs";
import { binary, useWorld } from "../harness/index.mjs";
import { newUser } from "../harness/user.mjs";

const world = await useWorld();
const program = fs.realpathSync(binary);
const quoted = JSON.stringify(program);
const CURSOR = ".cursor/mcp.json";
const CODEX = ".codex/config.toml";

/** A config's text after `setup` ran on `before`, which a second run must leave alone. */
async function afterSetup(client, path, before, ...flags) {
  const user = newUser(world, { [path]: before });
  await user.succeeds("setup", client, ...flags);
  const after = user.read(path);
  assert.match(await user.succeeds("setup", client, ...flags), /is already in|is not in/);
  assert.equal(user.read(path), after);
  return after;
}

test("each client gets its own form of entry, in its own file, and loses it again", async () => {
  const user = newUser(world);
  const plain = { command: program, args: ["mcp"] };
  const typed = { type: "stdio", ...plain };
  const expected = {
    "claude-code": [".claude.json", { mcpServers: { tabwire: typed } }],
    "claude-desktop": [`${user.config}/Claude/claude_desktop_config.json`, { mcpServers: { tabwire: plain } }],
    cursor: [CURSOR, { mcpServers: { tabwire: plain } }],
    vscode: [`${user.config}/Code/User/mcp.json`, { servers: { tabwire: typed } }],
    codex: [CODEX, `[mcp_servers.tabwire]\ncommand = ${quoted}\nargs = ["mcp"]\n`],
    gemini: [".gemini/settings.json", { mcpServers: { tabwire: plain } }],
    windsurf: [".codeium/windsurf/mcp_config.json", { mcpServers: { tabwire: plain } }],
    zed: [".config/zed/settings.json", { context_servers: { tabwire: plain } }],
    opencode: [".config/opencode/opencode.json", { mcp: { tabwire: { type: "local", command: [program, "mcp"] } } }],
  };
  const listing = async () => JSON.parse(await user.succeeds("setup", "--json")).map(({ name, ...rest }) => rest);
  const all = (state) =>
    Object.entries(expected).map(([id, [path]]) => ({ id, path: join(user.home, path), ...state }));

  assert.deepEqual(await listing(), all({ installed: false, configured: false }));
  assert.deepEqual(fs.readdirSync(user.home), []);
  for (const [id, [path, content]] of Object.entries(expected)) {
    await user.succeeds("setup", id);
    assert.deepEqual(id === "codex" ? user.read(path) : JSON.parse(user.read(path)), content);
  }
  assert.deepEqual(await listing(), all({ installed: true, configured: true }));
  await user.succeeds("setup", "--remove");
  assert.deepEqual(await listing(), all({ installed: true, configured: false }));
});

test("the entry starts a working server, in the chosen home", async () => {
  const user = newUser(world, {}, { TABWIRE_HOME: world.home });
  await user.succeeds("setup", "Cursor");
  const entry = JSON.parse(user.read(CURSOR)).mcpServers.tabwire;
  const agent = await connectAgent({ ...entry, env: { HOME: user.home, TABWIRE_PORT: `${world.port}`, ...entry.env } });
  world.defer(agent.close);
  const { server } = await agent.json("connection_status");
  assert.equal((await world.status()).sessions[0].name, server.name);
});

test("with no client named, only the installed ones are set up, and a broken one holds up no other", async () => {
  const user = newUser(world, { [CURSOR]: "{", ".config/opencode/opencode.jsonc": "// mine\n{}", ".codex/log": "" });
  const { code, stdout, stderr } = await user.run("setup");
  assert.equal(code, 1);
  assert.match(stderr, /^tabwire: Cursor: .*mcp\.json was left as it is/);
  assert.deepEqual(stdout.match(/^\w+/gm), ["Codex", "OpenCode"]);
  assert.deepEqual(fs.readdirSync(join(user.home, ".config"), { recursive: true }), [
    "opencode",
    "opencode/opencode.jsonc",
  ]);
  assert.match((await newUser(world).run("setup")).stderr, /no MCP client was found/);
  assert.match((await user.run("setup", "emacs")).stderr, /no client "emacs"; name one of claude-code, /);
});

const JSON_BEFORE = `// Settings, café
{
\t"zoom": 1.50, /* kept */
\t"mcpServers": {
\t\t// the other one
\t\t"other": { "command": "x" },
\t},
\t"after": [1, 2,],
}
`;
const JSON_ENTRY = `\t\t"tabwire": {\n\t\t\t"command": ${quoted},\n\t\t\t"args": ["mcp"],\n\t\t},\n`;
const JSON_AFTER = JSON_BEFORE.replace('"x" },\n', `$&${JSON_ENTRY}`);
const TOML_BEFORE = `# Settings, café
model   = 'o'  # kept

[mcp_servers.other]
command = "x"

# [mcp_servers.old]
[profiles.a]
b = 1_000
`;
const TOML_AFTER = TOML_BEFORE.replace('"x"\n', `$&\n[mcp_servers.tabwire]\ncommand = ${quoted}\nargs = ["mcp"]\n`);

for (const [form, save] of Object.entries({
  "as they are": (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with a BOM": (text) => `\ufeff${text}`,
})) {
  test(`comments, order and layout are kept, and come back after --remove: ${form}`, async () => {
    for (const [client, path, before, after] of [
      ["cursor", CURSOR, JSON_BEFORE, JSON_AFTER],
      ["codex", CODEX, TOML_BEFORE, TOML_AFTER],
    ]) {
      assert.equal(await afterSetup(client, path, save(before)), save(after));
      assert.equal(await afterSetup(client, path, save(after), "--remove"), save(before));
    }
  });
}

test("empty files, and empty or repeated sections", async () => {
  for (const before of ["", " \n", "\ufeff", "{}", '{"mcpServers":null}', '{"mcpServers":{"a":{}},"mcpServers":{}}']) {
    const after = await afterSetup("cursor", CURSOR, before);
    assert.deepEqual(JSON.parse(after.trimStart()), { mcpServers: { tabwire: { command: program, args: ["mcp"] } } });
  }
  assert.match(await afterSetup("cursor", CURSOR, "// nothing yet"), /^\/\/ nothing yet\n\{\s+"mcpServers"/);
});

test("an older entry gets the new path and keeps the user's additions", async () => {
  const json = (command) =>
    `{"mcpServers": {"tabwire": {"env": {"TABWIRE_PORT": "9000"}, "command": ${command}, // mine\n"args": [ "mcp" ]}}}`;
  assert.equal(await afterSetup("cursor", CURSOR, json('"/old"')), json(quoted));
  for (const toml of [
    (command) => `[mcp_servers.tabwire]\ncommand = ${command} # mine\nargs = [ 'mcp' ]\ntool_timeout_sec = 90\n`,
    (command) => `mcp_servers = { tabwire = { command = ${command}, args = ["mcp"], enabled = false } }\n`,
    (command) => `mcp_servers.tabwire.command = ${command}\nmcp_servers.tabwire.args = ["mcp"]\n`,
  ]) {
    assert.equal(await afterSetup("codex", CODEX, toml('"/old"')), toml(quoted));
  }
});

test("an entry is added to an inline table, and removed from under the user's comments", async () => {
  const user = newUser(world, { [CODEX]: 'mcp_servers = { other = { command = "x" } }\n' });
  await user.succeeds("setup", "codex");
  assert.equal(JSON.parse(await user.succeeds("setup", "codex", "--json"))[0].configured, true);
  assert.match(user.read(CODEX), /other = \{ command = "x" \}/);
  for (const end of ["\n", "\r\n"]) {
    const [above, entry, below] = ['a = 1\n# model = "o"\n\n', '[mcp_servers.tabwire]\ncommand = "x"\n', "[b]\n"];
    const saved = (text) => text.replaceAll("\n", end);
    assert.equal(await afterSetup("codex", CODEX, saved(above + entry + below), "--remove"), saved(above + below));
  }
});

test("a file that cannot be understood is left untouched, with the cause", async () => {
  for (const [client, path, before, cause] of [
    ["cursor", CURSOR, '{\n"a": 1\n"b": 2}', /not valid JSON \(.*line [23]/],
    ["cursor", CURSOR, "[]", /does not hold a JSON object/],
    ["cursor", CURSOR, '{"mcpServers": []}', /"mcpServers" is not an object/],
    ["cursor", CURSOR, "[".repeat(100_000), /not valid JSON/],
    ["cursor", CURSOR, Buffer.from("\ufeff{}", "utf16le"), /not UTF-8; save it as UTF-8/],
    ["codex", CODEX, "a = 1\nb = \n", /not valid TOML \(line 2/],
    ["codex", CODEX, "mcp_servers = 1\n", /"mcp_servers" is not a table/],
  ]) {
    const user = newUser(world, { [path]: before });
    for (const flags of [[], ["--remove"]]) {
      const { code, stdout, stderr } = await user.run("setup", client, ...flags);
      assert.deepEqual([code, stdout], [1, ""]);
      assert.match(stderr, cause);
    }
    assert.match(JSON.parse(await user.succeeds("setup", client, "--json"))[0].problem, cause);
    assert.deepEqual(fs.readFileSync(join(user.home, path)), Buffer.from(before));
  }
});

test("links stay links, and permissions stay", async () => {
  const user = newUser(world, { "dotfiles/mcp.json": "{}" });
  const at = (path) => join(user.home, path);
  fs.chmodSync(at("dotfiles/mcp.json"), 0o640);
  for (const [client, path, file, mode] of [
    ["cursor", CURSOR, "dotfiles/mcp.json", 0o640],
    ["codex", CODEX, "dotfiles/not-yet.toml", 0o600],
  ]) {
    fs.mkdirSync(dirname(at(path)));
    fs.symlinkSync(`../${file}`, at(path));
    await user.succeeds("setup", client);
    assert.equal(fs.readlinkSync(at(path)), `../${file}`);
    assert.ok(user.read(file).includes(quoted));
    assert.equal(fs.statSync(at(file)).mode & 0o777, mode);
  }
  fs.chmodSync(at("dotfiles/mcp.json"), 0o444);
  assert.match((await user.run("setup", "cursor", "--remove")).stderr, /it is read-only/);
  assert.deepEqual(fs.readdirSync(at("dotfiles")), ["mcp.json", "not-yet.toml"]);
});
