// Browsers: Chromium under a driver, and any engine plainly opened on a URL, as users have it.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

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
