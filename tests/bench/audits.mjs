// The five synchronous audits together, on pages of 10,000 elements.
import { startWorld } from "../harness/index.mjs";
import { median } from "./measure.mjs";

const RUNS = 9;
const ROWS = 1000;

/** Ten elements a row. */
const sound = (n) => `<tr><td><img alt="" width="9"><a href="/orders/${n}"><b>Order ${n}</b></a></td>
<td><label>Count <input name="count-${n}"></label></td><td><button aria-label="Edit"></button></td></tr>`;
const faulty = (
  n,
) => `<tr id="row"><td style="color: red"><img width="9"><a href="/orders/${n}" target="_blank"><b></b></a></td>
<td><span><input type="password" name="pin-${n}"></span></td><td><button></button></td></tr>`;

function timeAudits() {
  const began = performance.now();
  for (const [name, audit] of Object.entries(window.__devtool)) if (name.startsWith("audit")) audit();
  return performance.now() - began;
}

export default async function audits() {
  const world = await startWorld();
  try {
    await world.agent();
    const rows = [];
    for (const [work, row] of [
      ["The five audits, on 10,000 elements", sound],
      ["The same with 6,000 findings", faulty],
    ]) {
      const page = await world.page(`<table>${Array.from({ length: ROWS }, (_, n) => row(n)).join("")}</table>`);
      const times = [];
      for (let run = 0; run < RUNS; run++) times.push(await page.evaluate(timeAudits));
      rows.push({ work, value: median(times), unit: "ms", target: 100 });
      await page.close();
    }
    return rows;
  } finally {
    await world.close();
  }
}
