// The pages that every contender works on. Each has the same controls: #bump and #slow count up in #status, the second
// after a 30 ms request, and #name echoes there.
import { join } from "node:path";
import { build } from "esbuild";

export const REQUEST_MS = 30;
const CITIES = ["Lisbon", "Oslo", "Kyoto", "Quito", "Accra", "Perth", "Tallinn"];

export const LOGS = `<script>
for (let n = 0; n < 200; n++) console.log("sync step " + n, { id: n, ok: true });
console.error("sync failed at the last step");
</script>`;

/** Eight elements a row. */
export function tablePage(rows) {
  const row = (_, n) => {
    const cells = [
      `Order ${n + 1}`,
      `Customer ${(n * 37) % 211}`,
      CITIES[n % 7],
      `${((n * 131) % 900) + 10}.50`,
      n % 3 ? "paid" : "open",
    ];
    return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}<td><button>Edit</button></td></tr>`;
  };
  return `<h1>Orders</h1>
<p id="status">count 0</p>
<button id="bump">Bump</button> <button id="slow">Slow</button> <input id="name" aria-label="Name">
<table><thead><tr><th>Order<th>Customer<th>City<th>Total<th>State<th>Action</thead>
<tbody>${Array.from({ length: rows }, row).join("")}</tbody></table>
<script>
let count = 0;
const show = (text) => { document.getElementById("status").textContent = text; };
document.getElementById("bump").onclick = () => show("count " + ++count);
document.getElementById("slow").onclick = async () => { await (await fetch("/api/slow")).json(); show("count " + ++count); };
document.getElementById("name").oninput = (event) => show("hello " + event.target.value);
</script>${LOGS}`;
}

export const APP_PAGE = `<div id="root"></div><script src="/app.js"></script>${LOGS}`;

export async function sharedRoutes() {
  const entryPoints = [join(import.meta.dirname, "material-app.jsx")];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    jsx: "automatic",
    sourcemap: "inline",
    write: false,
  });
  return {
    "/app.js": outputFiles[0].text,
    "/api/slow": (_, response) => setTimeout(() => response.end("{}"), REQUEST_MS),
    "/api/quick": (_, response) => response.end("{}"),
  };
}

export const documentOf = (body, script = "") =>
  `<!doctype html><html lang="en"><head>${script}<title>Orders</title></head><body>${body}</body></html>`;
