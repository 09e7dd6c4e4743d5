// What the script costs the page, as the difference from the same page without it, in a browser with no driver.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { startWorld } from "../harness/index.mjs";
import { median } from "./measure.mjs";

const ROUNDS = 31;

// Each load measures, reports, and goes on to the other kind of page, so that both meet the same conditions.
const probe = (script, next) => `<!doctype html><html><head><script>window.began = performance.now()</script>${script}
<script>window.load = performance.now() - began</script></head><body><table></table><script type="module">
const each = async (count, work) => {
  const began = performance.now();
  await work(count);
  await new Promise((resolve) => setTimeout(resolve));
  return (performance.now() - began) / count;
};
await new Promise((resolve) => setTimeout(resolve, 300));
const log = await each(2000, async (count) => {
  for (let n = 0; n < count; n++) {
    console.log("step", n, { id: n, tags: ["a", "b"] });
    if (n % 10 === 0) await null;
  }
});
await new Promise((resolve) => setTimeout(resolve, 300));
const request = await each(200, async (count) => {
  for (let n = 0; n < count; n++) await (await fetch("/api")).json();
});
await new Promise((resolve) => setTimeout(resolve, 100));
const render = await each(1, () => {
  const table = document.querySelector("table");
  for (let n = 0; n < 10000; n++) {
    const row = table.appendChild(document.createElement("tr"));
    for (const cell of ["Row", n, "open"]) row.appendChild(document.createElement("td")).textContent = cell;
  }
  return table.offsetHeight;
});
await fetch("/report", { method: "POST", body: JSON.stringify({ page: location.pathname, load, log, request, render }) });
location.href = "${next}";
</script></body></html>`;

export default async function pageCost() {
  const world = await startWorld();
  try {
    await world.agent();
    const reports = [];
    const site = await world.site({
      // A script tag of the app's own costs a fetch too.
      "/bare": probe(`<script src="/empty.js"></script>`, "/wired"),
      "/wired": probe(world.scriptTag(), "/bare"),
      "/empty.js": "",
      "/api": (_, response) => response.writeHead(200, { "content-type": "application/json" }).end('{"ok":true}'),
      "/report": async (request, response) => {
        reports.push(JSON.parse(await text(request)));
        response.end();
        if (reports.length === 2 * ROUNDS) site.server.emit("done");
      },
    });
    world.openPlainChromium(`${site.url}/bare`);
    await once(site.server, "done");

    const of = (page, key) => median(reports.filter((report) => report.page === page).map((report) => report[key]));
    const added = (key) => of("/wired", key) - of("/bare", key);
    const script = await (await fetch(`http://127.0.0.1:${world.port}/tabwire.js`)).arrayBuffer();
    return [
      { work: "Added to a page load", value: added("load"), unit: "ms", target: 5 },
      { work: "Added to a console call", value: added("log") * 1000, unit: "µs", target: 50 },
      { work: "Added to a fetch", value: added("request"), unit: "ms", target: 0.2 },
      {
        work: "A 10,000-row render, against a bare page",
        value: of("/wired", "render") / of("/bare", "render"),
        unit: "×",
        target: 1.1,
      },
      { work: "The always-loaded script, gzipped", value: gzipSync(script).length / 1000, unit: "KB", target: 40 },
    ];
  } finally {
    await world.close();
  }
}
