// Browsers: Chromium under a driver, and any engine plainly opened on a URL, as users have it.
import { existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { lineMatching } from "./waiting.mjs";

/** Every name under `.test` and `.example` is this machine, and no other name resolves. */
const HOSTS =
  "MAP *.test 127.0.0.1,MAP *.example 127.0.0.1,MAP * ~NOTFOUND,EXCLUDE localhost,EXCLUDE *.localhost,EXCLUDE 127.0.0.1,EXCLUDE ::1";

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  `--host-resolver-rules=${HOSTS}`,
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export function findProgram(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = [process.env[variable], ...names.flatMap((name) => folders.map((folder) => join(folder, name)))];
  const found = candidates.find((path) => path && existsSync(path));
  if (!found) throw new Error(`Install ${names[0]}, or set ${variable} to its path.`);
  return found;
}

export const chromiumPath = () => findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
}

/** The command line of a headless Chromium that no driver touches. */
export function plainChromium(profile, url, flags = []) {
  return [chromiumPath(), ["--headless", ...CHROMIUM_FLAGS, `--user-data-dir=${profile}`, ...flags, url]];
}

/** Nothing but the page: no first-run tabs, and no traffic of Firefox's own. */
export const FIREFOX_PREFERENCES = {
  "browser.aboutwelcome.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.forceResolve": "127.0.0.1",
  "termsofuse.bypassNotification": true,
};

export const firefoxPath = () => findProgram("FIREFOX", ["firefox-esr", "firefox"]);

function plainFirefox(profile, url) {
  const preferences = Object.entries(FIREFOX_PREFERENCES).map(
    (pair) => `user_pref(${pair.map((part) => JSON.stringify(part))});`,
  );
  writeFileSync(join(profile, "user.js"), preferences.join("\n"));
  return [firefoxPath(), ["--headless", "--no-remote", "--profile", profile, url]];
}

export function miniBrowserPath() {
  const installed = readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder, "webkit2gtk-4.1/MiniBrowser"));
  const program = process.env.MINIBROWSER ?? installed.find(existsSync);
  if (!program) throw new Error("Install WebKitGTK 4.1, or set MINIBROWSER to the path of its MiniBrowser.");
  return program;
}

const plainWebKit = (_, url) => [miniBrowserPath(), [url]];

/** The variables that keep a browser away from the user's profile and desktop. */
export function ownHome(world) {
  return { HOME: mkdtempSync(join(world.folder, "profile-")), DBUS_SESSION_BUS_ADDRESS: "disabled:" };
}

/** Starts an X server that ends with the world, and resolves to its `DISPLAY`. */
export async function startDisplay(world) {
  const screen = world.spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]);
  return `:${(await lineMatching(screen.stdout, /(\d+)\n/))[1]}`;
}

/** For each engine, the command line that opens a URL. WebKit's needs a display. */
export const PLAIN_BROWSERS = { Chromium: plainChromium, Firefox: plainFirefox, WebKit: plainWebKit };

/** Opens `url` in an engine, with a profile and if need be a display of its own, until the world ends. */
export async function openBrowser(world, engine, url) {
  const env = ownHome(world);
  if (engine === "WebKit") env.DISPLAY = await startDisplay(world);
  world.spawn(...PLAIN_BROWSERS[engine](env.HOME, url), { env, stdio: "ignore" });
}
