// A real keyboard and pointer in each engine. A driver's pages have the part of Puppeteer's interface that tests need.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  CHROMIUM_FLAGS,
  chromiumPath,
  FIREFOX_PREFERENCES,
  firefoxPath,
  miniBrowserPath,
  ownHome,
  startDisplay,
} from "./browsers.mjs";
import { startWebDriver } from "./webdriver.mjs";

const WEBDRIVER_KEYS = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE006",
  Shift: "\uE008",
  Control: "\uE009",
  Alt: "\uE00A",
  Escape: "\uE00C",
  Space: " ",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
};

async function drivePuppeteer(world, options) {
  const { default: puppeteer } = await import("puppeteer-core");
  const browser = await puppeteer.launch({ ...options, env: { ...world.env, ...ownHome(world) }, timeout: 120_000 });
  return {
    async open(url, viewport) {
      const page = await browser.newPage();
      await page.setViewport(viewport);
      await page.goto(url);
      return page;
    },
    close: () => browser.close(),
  };
}

/** MiniBrowser has one page at a time. */
async function driveWebKit(world) {
  const env = { ...ownHome(world), DISPLAY: await startDisplay(world) };
  // With its usual padding, the toolbar keeps the window wider than a phone.
  env.XDG_CONFIG_HOME = env.HOME;
  mkdirSync(join(env.HOME, "gtk-3.0"));
  writeFileSync(join(env.HOME, "gtk-3.0/gtk.css"), "* { margin: 0; padding: 0; min-width: 0 }");
  const { post, get, stop } = await startWebDriver(world, { binary: miniBrowserPath(), args: ["--automation"] }, env);
  const evaluate = (code, ...args) => post("/execute/sync", { script: `return (${code})(...arguments)`, args });
  const keys = (...actions) => post("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  const pointer = (...actions) => post("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  const key = (type, name) => ({ type, value: WEBDRIVER_KEYS[name] ?? name });
  const stroke = (name) => [key("keyDown", name), key("keyUp", name)];
  const moveTo = (x, y) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  const page = {
    evaluate,
    reload: () => post("/refresh"),
    close: () => post("/url", { url: "about:blank" }),
    screenshot: async () => Buffer.from(await get("/screenshot"), "base64"),
    keyboard: {
      down: (name) => keys(key("keyDown", name)),
      up: (name) => keys(key("keyUp", name)),
      press: (name) => keys(...stroke(name)),
      type: (text) => keys(...[...text].flatMap(stroke)),
    },
    mouse: {
      move: (x, y) => pointer(moveTo(x, y)),
      down: () => pointer(down),
      up: () => pointer(up),
      click: (x, y) => pointer(moveTo(x, y), down, up),
    },
  };
  return {
    async open(url, { width, height }) {
      const frame = await evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
      await post("/window/rect", { width: width + frame[0], height: height + frame[1] });
      await post("/url", { url });
      return page;
    },
    close: stop,
  };
}

/** For each engine, starts a browser: `{open(url, {width, height}), close()}`. */
export const DRIVERS = {
  Chromium: (world) => drivePuppeteer(world, { executablePath: chromiumPath(), args: CHROMIUM_FLAGS }),
  Firefox: (world) =>
    drivePuppeteer(world, {
      browser: "firefox",
      executablePath: firefoxPath(),
      extraPrefsFirefox: FIREFOX_PREFERENCES,
    }),
  ...(process.platform === "linux" && { WebKit: driveWebKit }),
};
