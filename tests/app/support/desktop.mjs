// A desktop of its own for the app: an X server, a window manager, a session bus and a home folder.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { binary, eventually, lineMatching, useWorld } from "../../harness/index.mjs";
import { trayOf } from "./tray.mjs";
import { driveWindow } from "./window.mjs";

export const appBinary = join(dirname(binary), "tabwire-app");

/** A row of `--side`, as the X server stores it. */
const SIDEBAR_PIXELS = Buffer.from("f2f0eeff".repeat(64), "hex");

/** It starts no service on demand, so nothing of the real desktop's runs in it. */
const busConfig = (folder) => `<busconfig><type>session</type><listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

/** A world with a desktop, which ends with the test `t`, or without one with the file. */
export const useDesktop = async (t, options) => addDesktop(await useWorld(t), options);

/** Points the world's environment at a new desktop. `scale` is the screen's pixel ratio. */
export async function addDesktop(world, { app = appBinary, scale = 1 } = {}) {
  const { env, folder } = world;
  const userHome = join(folder, "user");
  mkdirSync(userHome);
  for (const name of Object.keys(env)) {
    if (/^(XDG_|WAYLAND_|GTK_|GDK_|DBUS_|CLAUDE_|CODEX_|XAUTHORITY|BROWSER)/.test(name)) delete env[name];
  }
  writeFileSync(join(folder, "bus.conf"), busConfig(folder));
  const screen = `${1280 * scale}x${900 * scale}x24`;
  const x = world.spawn("Xvfb", `-displayfd 1 -screen 0 ${screen} -fbdir . -nolisten tcp -noreset`.split(" "));
  const bus = world.spawn("dbus-daemon", ["--config-file=bus.conf", "--nofork", "--print-address"]);
  Object.assign(env, {
    HOME: userHome,
    DISPLAY: `:${(await lineMatching(x.stdout, /(\d+)\n/))[1]}`,
    DBUS_SESSION_BUS_ADDRESS: (await lineMatching(bus.stdout, /(.+)\n/))[1],
    GDK_SCALE: String(scale),
    NO_AT_BRIDGE: "1",
    LC_ALL: "C.UTF-8",
  });
  const run = async (command, ...args) => (await promisify(execFile)(command, args, { env })).stdout.trim();
  const manager = world.spawn("openbox", ["--startup", "echo managing"]);
  await lineMatching(manager.stdout, /managing/);

  /** The window manager's own lists: `_NET_CLIENT_LIST` or `_NET_ACTIVE_WINDOW`. Only the app has windows here. */
  const listed = async (property) => (await run("xprop", "-root", property)).match(/0x(?!0\b)\w+/g) ?? [];
  return Object.assign(world, {
    userHome,
    run,
    trayOf: (pid) => trayOf(run, pid),
    /** Makes the user's browser one that only notes its URL, and returns a function that waits for that URL. */
    recordBrowser() {
      env.BROWSER = join(folder, "browser");
      writeFileSync(env.BROWSER, '#!/bin/sh\necho "$1" > "$0.url"\n', { mode: 0o755 });
      return () => eventually(() => readFileSync(`${env.BROWSER}.url`, "utf8").trim() || false);
    },
    /** Starts the app as a user would. `tray` is its icon and menu. */
    startApp(args = [], { program = app, ...options } = {}) {
      const child = world.spawn(program, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
      const started = Object.assign(child, { errors: "", tray: world.trayOf(child.pid) });
      child.stderr.on("data", (text) => (started.errors += text));
      return started;
    },
    /** Starts the app under WebDriver, and resolves once it has a window. */
    driveApp: (args = [], options = {}) => driveWindow(world, app, args, options),
    /** Whether the window has drawn its content: the light theme's sidebar is on the screen. */
    hasDrawn: () => readFileSync(join(folder, "Xvfb_screen0")).includes(SIDEBAR_PIXELS),
    windowCount: async () => (await listed("_NET_CLIENT_LIST")).length,
    /** Resolves to the X id of the app's window, once it is on the screen. */
    shownWindow: () => eventually(async () => (await listed("_NET_CLIENT_LIST"))[0] ?? false),
    focusedWindow: async () => (await listed("_NET_ACTIVE_WINDOW"))[0],
    /** Closes the window as a user would, through the window manager. */
    async closeWindow() {
      const id = await world.shownWindow();
      await eventually(async () => {
        if ((await world.windowCount()) === 0) return;
        await run("xdotool", "windowactivate", id, "key", "alt+F4");
        return false;
      });
    },
    /** Resolves to a function that gives all the notifications sent so far, as the bus monitor prints them. */
    async watchNotifications() {
      const monitor = world.spawn("dbus-monitor", ["interface=org.freedesktop.Notifications,member=Notify"]);
      let printed = "";
      await lineMatching(monitor.stdout, /NameLost/);
      monitor.stdout.on("data", (text) => (printed += text));
      return () => printed.split("member=Notify").slice(1);
    },
  });
}
