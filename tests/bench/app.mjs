// The tray app, on a desktop of its own: what it costs while idle, and how soon its window shows.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { addDesktop } from "../app/support/desktop.mjs";
import { eventually, startWorld } from "../harness/index.mjs";
import { median } from "./measure.mjs";

const IDLE_SECONDS = 30;
const ROUNDS = 5;
/** Milliseconds for short-lived child processes to end. */
const SETTLING = 4000;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const read = (path) => readFileSync(`/proc/${path}`, "utf8");
const threadsOf = (pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`);

function familyOf(pid) {
  const children = threadsOf(pid).flatMap((thread) => read(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(familyOf)];
}

const pssOf = (pid) =>
  sum(familyOf(pid).map((pid) => Number(read(`${pid}/smaps_rollup`).match(/Pss:\s*(\d+)/)[1]))) / 1024;
const cpuSecondsOf = (pid) =>
  sum(
    familyOf(pid)
      .flatMap(threadsOf)
      .map((thread) => Number.parseInt(read(`${thread}/schedstat`), 10)),
  ) / 1e9;

/** Milliseconds from `ask` until the window's content is on the screen. */
async function timeToShow(desktop, ask) {
  await eventually(() => !desktop.hasDrawn());
  const began = performance.now();
  await ask();
  await eventually(desktop.hasDrawn);
  return performance.now() - began;
}

export default async function app() {
  const desktop = await addDesktop(await startWorld());
  const startHidden = async () => {
    const app = desktop.startApp(["--hidden"]);
    await app.tray.row("No tab connected");
    return app;
  };
  try {
    const idle = await startHidden();
    // Threads that only served the start end after ten seconds, and their time would drop out of the sum.
    await pause(12_000);
    const cpuBefore = cpuSecondsOf(idle.pid);
    await pause(IDLE_SECONDS * 1000);
    const cpu = (100 * (cpuSecondsOf(idle.pid) - cpuBefore)) / IDLE_SECONDS;
    const inTray = pssOf(idle.pid);
    await timeToShow(desktop, idle.tray.clickIcon);
    await pause(SETTLING);
    const withWindow = pssOf(idle.pid);
    await desktop.closeWindow();
    await pause(SETTLING);
    const afterWindow = pssOf(idle.pid);
    await idle.stop();

    const [fromTray, fromLaunch] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      let app = await startHidden();
      fromTray.push(await timeToShow(desktop, app.tray.clickIcon));
      await app.stop();
      fromLaunch.push(await timeToShow(desktop, () => (app = desktop.startApp())));
      await app.stop();
    }
    return [
      { work: "Idle in the tray, before any window (PSS)", value: inTray, unit: "MB", target: 70 },
      { work: "Idle in the tray (one core)", value: cpu, unit: "%", target: 0.1 },
      { work: "From a click on the icon to the first window, drawn", value: median(fromTray), unit: "ms", target: 500 },
      { work: "From a launch to the window, drawn", value: median(fromLaunch), unit: "ms" },
      { work: "With the window open (PSS)", value: withWindow, unit: "MB" },
      { work: "After the window has closed (PSS)", value: afterWindow, unit: "MB" },
    ];
  } finally {
    await desktop.close();
  }
}
