// A second corpus of each kind, written after the rules were tuned, in other formats and from other packages.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { cases, madeUp } from "./made-up.mjs";
import { entriesOf, folder, inParts } from "./ordinary.mjs";

const { base62, base64, base64url, card, digits, hex, password, phrase, strong, uuid } = madeUp(23);
const passwords = [password, strong];
const tokens = [() => hex(40), () => base64url(32)];

export const credentials = [
  ...cases("output", passwords, [
    "RABBITMQ_DEFAULT_PASS=§",
    "ENV ADMIN_PASSWORD §",
    "set DB_PWD=§",
    "$env:SA_PASSWORD = '§'",
    "docker run -e MARIADB_ROOT_PASSWORD=§ mariadb",
    "java -Dkeystore.password=§ -jar app.jar",
    "keytool -list -storepass §",
    "amqp://guest:§@localhost:5672/",
    "app:§@tcp(127.0.0.1:3306)/shop",
    "sqlserver://db:1433;user=sa;password=§;encrypt=true",
    "requirepass §",
    'level=info msg="connecting" db_password=§ attempt=2',
    "{User:ann Password:§ Host:db}",
    '%{email: "ann@example.com", password: "§"}',
    "[password] => §",
    "<QueryDict: {'username': ['ann'], 'password1': ['§']}>",
    "│ Password │ § │",
    "smtp:\n  auth:\n    pass: §",
    '<server username="ann" password="§"/>',
    "Login with admin / password: §",
  ]),
  ...cases("output", tokens, [
    "CLOUDINARY_URL=cloudinary://123456789012345:§@demo",
    "DD_API_KEY: §",
    "HASURA_GRAPHQL_ADMIN_SECRET: §",
    "Root Token: §",
    "Unseal Key: §",
    "  Webhook signing secret is §",
    "ngrok config add-authtoken §",
    'curl -H "X-Vault-Token: §" localhost:8200',
    "OPENAI_KEY='§'",
    'token = "§"',
    "GET /ws?auth=§ 101",
    "Proxy-Authorization: Bearer §",
    "https://oauth2:§@example.com/a.git",
    "encryption_key: §",
  ]),
  ...cases(
    "output",
    [() => base64(88)],
    ["    client-key-data: §", "SharedAccessKey=§;EntityPath=q", "PrivateKey = §"],
  ),
  ...cases(
    "request",
    [...passwords, phrase],
    [
      '{"variables":{"input":{"oldPassword":"§"}}}',
      '{"credentials":{"login":"ann","secret":"§"}}',
      '{"0":{"json":{"newPassword2":"§"}}}',
      "<login><user>ann</user><passwd>§</passwd></login>",
    ],
  ),
  ...cases("request", tokens, [
    "grant_type=refresh_token&refresh_token=§",
    "grant_type=authorization_code&code_verifier=§",
    "_token=§&name=Ann",
    '{"g-recaptcha-token":"§"}',
  ]),
  ...cases("request", [() => digits(6)], ['{"mfa_code":"§"}', '{"oneTimeCode":"§"}', '{"twoFactorCode":"§"}']),
  ...cases(
    "request",
    [card, () => card("6011")],
    ['{"payment":{"card_no":"§"}}', '{"debitCardNumber":"§"}', "x_card_num=§&x_exp_date=1230"],
  ),
  ...cases(
    "response",
    [...tokens, uuid],
    [
      '{"AuthenticationResult":{"IdToken":"§"}}',
      '{"api":{"secret_key":"§"}}',
      '{"key":{"privateKey":"§"}}',
      '{"user":{"personal_access_token":"§"}}',
      'window.__CONFIG__={apiToken:"§"}',
      '<div data-api-key="§"></div>',
    ],
  ),
  ...cases("log", [() => base62(28)], ["Refreshing with token: §", "[auth] accessToken => §", "session secret '§'"]),
  ...cases("object", passwords, ['{"form":{"values":{"confirmPassword":"§"}}}', '["pwd =","§"]']),
  ...cases("url", tokens, ["/a?apiKey=§", "/a?sig=§&se=1", "/a?jwt=§", "/a?client_secret=§"]),
  ...cases("header", tokens, [
    "X-Goog-Api-Key: §",
    "X-Shopify-Access-Token: §",
    "X-Hasura-Admin-Secret: §",
    "X-Session-Id: §",
  ]),
  ...cases("cookie", tokens, ["JSESSIONID=§", "connect.sid=§", "_shop_session=§", "XSRF-TOKEN=§"]),
  ...cases("storage", tokens, ["jwt=§", "refreshToken=§", 'sb-local-auth-token={"refresh_token":"§"}', "apiKey=§"]),
];

const require = createRequire(import.meta.url);
const read = (path) => readFileSync(folder(path), "utf8");
const lines = (path) => read(path).split("\n");
const protocol = JSON.parse(read("devtools-protocol/json/browser_protocol.json")).domains;
const locales = readdirSync(folder("axe-core/locales")).filter((file) => /^(de|es|fr|ja|pl)\.json$/.test(file));
const { tokens: lexed } = require("@babel/parser").parse(
  read("cookie/index.js") + read("uuid/dist/sha1-browser.js").replace(/"use strict";/, ""),
  {
    tokens: true,
    errorRecovery: true,
  },
);
const vocabulary = require("js-tiktoken").getEncoding("cl100k_base");
const theme = [...read("tailwindcss/theme.css").matchAll(/--([\w-]+): ([^;]+);/g)];
const sources = [
  "@modelcontextprotocol/sdk/dist/esm/client/auth.js",
  "@modelcontextprotocol/sdk/dist/esm/shared/auth.js",
];

export const ordinary = [
  ...inParts("admin messages", Object.values(require("ra-language-german").ra).flatMap(entriesOf)),
  ...locales.flatMap((file) =>
    inParts(`audit messages ${file}`, entriesOf(JSON.parse(read(`axe-core/locales/${file}`)).rules)),
  ),
  ...inParts(
    "protocol schema",
    protocol
      .filter(({ domain }) => /Fetch|Network|WebAuthn|Storage|Autofill/.test(domain))
      .flatMap(({ types = [] }) => types),
  ),
  ...inParts(
    "theme",
    theme.map(([, token, value]) => ({ token, key: token, value })),
  ),
  ...inParts(
    "parser tokens",
    lexed.filter(({ type }) => type.label).map(({ type, value }) => ({ token: value, lastToken: type.label })),
  ),
  ...inParts(
    "model tokens",
    Array.from({ length: 5000 }, (_, id) => ({ token: vocabulary.decode([id * 19]) })),
  ),
  ...sources.flatMap((path) => inParts(`source ${path}`, lines(path))),
];
