import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Debian's and Ubuntu's names. */
export const APP_PACKAGES = ["build-essential", "pkg-config", "libwebkit2gtk-4.1-dev", "librsvg2-dev", "libxdo-dev"];
export const TEST_PACKAGES = [
  "chromium",
  "firefox-esr",
  "webkit2gtk-driver",
  "xvfb",
  "openbox",
  "dunst",
  "x11-utils",
  "xdotool",
  "dbus-x11",
  "libglib2.0-bin",
  "python3-django",
  "openssl",
  "git",
  "tmux",
  "openssh-client",
];

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isOnPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/**
 * Installs Linux packages with apt. Where that cannot be done, it names them.
 * @param {string[]} packages
 * @returns {boolean} false when some are known to be missing
 */
export function installSystemPackages(packages) {
  if (process.platform !== "linux") return true;
  if (!isOnPath("apt-get")) {
    console.error(`This needs your distribution's equivalents of: ${packages.join(" ")}`);
    return true;
  }
  const stateOf = (/** @type {string} */ name) => String(spawnSync("dpkg-query", ["--status", name]).stdout);
  const missing = packages.filter((name) => !stateOf(name).includes("ok installed"));
  if (missing.length === 0) return true;

  console.error(`Installing ${missing.join(" ")}`);
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo", ...(process.stdin.isTTY ? [] : ["--non-interactive"])];
  const [program, ...prefix] = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  const apt = (/** @type {string[]} */ args) =>
    spawnSync(program, [...prefix, ...args], { stdio: "inherit" }).status === 0;
  if (apt(["update"]) && apt(["install", "--yes", ...missing])) return true;
  console.error(`Could not install them. Run: sudo apt-get install ${missing.join(" ")}`);
  return false;
}
