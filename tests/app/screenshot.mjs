// Takes docs/images/window.png: the real window, while two agents work on two small projects. Needs ImageMagick.
import { join } from "node:path";
import { lineMatching, repository, startWorld } from "../harness/index.mjs";
import { addDesktop } from "./support/desktop.mjs";

const CHECKOUT = `<title>Checkout · Storefront</title><input name="coupon">
<button id="pay" onclick="fetch('/api/pay', { method: 'POST' }).then(() => cart.total)">Pay now</button>`;

/** A dev server for these pages. */
const server = (port, scriptTag, pages) => `const pages = ${JSON.stringify(pages)};
  require("node:http").createServer(({ url }, response) => {
    response.writeHead(url.startsWith("/api/") ? 422 : 200, { "content-type": "text/html; charset=utf-8" });
    response.end('<!doctype html>${scriptTag}' + pages[url]);
  }).listen(${port}, "127.0.0.1", () => console.log("listening"));`;

const desktop = await addDesktop(await startWorld(), { scale: 2 });
desktop.env.TABWIRE_PORT = "8765";
try {
  const window = await desktop.driveApp();
  const work = async (name, project, port, pages) => {
    const agent = await desktop.agent({ name, cwd: desktop.project(project) });
    const code = server(port, desktop.scriptTag(agent.port), pages);
    await lineMatching(desktop.spawn(process.execPath, ["--eval", code], { cwd: agent.cwd }).stdout, /listening/);
    for (const path of Object.keys(pages)) await desktop.open(`http://localhost:${port}${path}`);
    return agent;
  };
  const shop = await work("claude-code", "storefront", 5173, {
    "/cart": "<title>Your cart</title>",
    "/checkout": CHECKOUT,
  });
  const admin = await work("cursor", "admin", 3000, { "/orders": "<title>Orders · Admin</title><table></table>" });

  await shop.call("snapshot");
  await shop.call("fill", { selector: "input[name=coupon]", value: "SPRING" });
  await shop.call("click", { selector: "text=Pay now" });
  await shop.call("get_network_requests");
  await shop.call("inspect_element", { selector: "#pay" });
  await admin.call("get_console_logs");
  await admin.call("query_dom", { selector: "table" });
  await window.click("Sessions");
  await window.shows("query_dom");
  await window.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 200))));
  const file = `PNG8:${join(repository, "docs/images/window.png")}`;
  await desktop.run("import", "-window", await desktop.shownWindow(), "+dither", "-colors", "255", "-strip", file);
} finally {
  await desktop.close();
}
