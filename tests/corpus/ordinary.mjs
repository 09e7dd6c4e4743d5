// Real data with no credential in it, but full of names like `password`, `token` and `key`. It is read from npm packages.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(import.meta.url);
export const folder = (path) => join(import.meta.dirname, "../node_modules", path);
const read = (path) => readFileSync(folder(path), "utf8");

/** Groups items into JSON texts that the journal keeps whole. */
export function inParts(name, items, room = 7000) {
  const parts = [[]];
  let size = 0;
  for (const item of items) {
    const bytes = Buffer.byteLength(JSON.stringify(item));
    if (bytes > room) continue;
    if (size + bytes > room) {
      parts.push([]);
      size = 0;
    }
    parts.at(-1).push(item);
    size += bytes + 1;
  }
  return parts.map((part, index) => ({ name: `${name} ${index + 1}`, text: JSON.stringify(part) }));
}

export const entriesOf = (object) => Object.entries(object).map(([key, value]) => ({ [key]: value }));

export const translations = Object.fromEntries(
  readdirSync(folder("meteor-accounts-t9n/build"))
    .filter((file) => file !== "t9n.js")
    .map((file) => [file, require(`meteor-accounts-t9n/build/${file}`)]),
);

const designTokens = JSON.parse(read("@cloudscape-design/design-tokens/index-visual-refresh.json")).tokens;
const designVariables = Object.entries(require("@cloudscape-design/design-tokens"));
const coins = JSON.parse(read("@uniswap/default-token-list/build/uniswap-default.tokenlist.json")).tokens;
const webhooks = JSON.parse(read("@octokit/webhooks-examples/api.github.com/index.json"));
const source =
  read("cookie-signature/index.js") + read("jose/dist/webapi/lib/jwt_claims_set.js") + read("base64-js/index.js");
const lexed = source.match(require("js-tokens").default).filter((token) => token.trim());
const parsed = require("acorn").parse(source, { ecmaVersion: "latest", sourceType: "module" });

export const ordinary = [
  ...Object.entries(translations).flatMap(([file, messages]) => inParts(`translations ${file}`, entriesOf(messages))),
  ...inParts("design tokens", entriesOf(designTokens)),
  ...inParts(
    "design variables",
    designVariables.map(([token, value]) => ({ token, value, cssToken: value })),
  ),
  ...inParts(
    "design token names",
    Object.keys(designTokens).map((token) => ({ token })),
  ),
  ...inParts("token list", coins.slice(0, 400)),
  ...inParts(
    "swaps",
    coins.map(({ symbol, address }) => ({ fromToken: symbol, token: symbol, sellToken: address })),
  ),
  ...inParts(
    "webhooks",
    webhooks.flatMap(({ examples }) => entriesOf(examples[0] ?? {})),
  ),
  ...inParts(
    "lexer output",
    lexed.map((token, index) => ({ token, prevToken: lexed[index - 1] })),
  ),
  ...inParts("syntax tree", parsed.body),
];
