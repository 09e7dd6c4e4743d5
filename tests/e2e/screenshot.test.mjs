import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useWorld } from "../harness/index.mjs";
import { answer, startProxy } from "../harness/proxy.mjs";

const world = await useWorld();
const agent = await world.agent();
const decoder = await world.visit("about:blank");
const [RED, GREEN, BLUE, WHITE, GREY] = ["255,0,0", "0,128,0", "0,0,255", "255,255,255", "204,204,204"];
const box = (css) => `<div style="width:100px;height:100px;${css}"></div>`;
const PLAIN = "<style>body { margin: 0 }</style>";

/** An image's size, and its colour at each point. */
function measure({ data, mimeType }, points = []) {
  return decoder.evaluate(
    async ([url, at]) => {
      const bitmap = await createImageBitmap(await (await fetch(url)).blob());
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const colours = at.map(([x, y]) => context.getImageData(x, y, 1, 1).data.slice(0, 3).join());
      return { size: [bitmap.width, bitmap.height], colours };
    },
    [`data:${mimeType};base64,${data}`, points],
  );
}

async function shoot(args, ...points) {
  const { text, images } = await agent.call("screenshot", args);
  assert.equal(images.length, 1);
  return { text, image: images[0], ...(await measure(images[0], points)) };
}

test("the viewport has the browser's own colours and places, scrolled, without Tabwire's elements", async (t) => {
  const page = await world.page(
    `${PLAIN}${box("height:900px")}${box("background:oklch(0.63 0.2 145)")}
    <div id="pane" style="width:100px;height:100px;overflow:hidden">${box("background:red")}${box("background:blue")}</div>
    <iframe srcdoc="<body style='background:green'>"></iframe><iframe srcdoc="<body style='background:red'>"></iframe>
    ${box("height:2000px")}${box("position:fixed;top:0;right:0;background:color-mix(in oklab, red, blue)")}
    <script>pane.scrollTop = 100; scrollTo(0, 900)</script>`,
    { t },
  );
  const points = [50, 150, 250]
    .map((y) => [50, y])
    .concat([
      [450, 250],
      [1230, 50],
      [150, 150],
      [650, 650],
    ]);
  const real = await measure({ data: (await page.screenshot()).toString("base64"), mimeType: "image/png" }, points);
  assert.deepEqual(real.colours.slice(1, 4), [BLUE, GREEN, RED]);
  await page.evaluate(() => {
    document.body.appendChild(document.createElement("tabwire-ui")).style.cssText =
      "position:fixed;inset:0;background:#000";
  });
  const before = await page.content();
  const { size, colours, text } = await shoot({}, ...points);
  assert.deepEqual({ size, colours }, real);
  assert.equal(text, "The viewport, 1280x720 px");
  assert.equal(await page.content(), before);
  const timeline = (await agent.call("get_timeline", { types: ["screenshot", "mutation"] })).text;
  assert.match(timeline, /screenshot.*1280x720/);
  assert.doesNotMatch(timeline, /snapdom/);
});

test("an element is drawn as it is now, also below the fold or scrolled out of its pane", async (t) => {
  const page = await world.page(
    `<style>#low { background: red }</style>${box("height:3000px")}<div id="low" style="width:80px;height:40px"></div>
    <div style="height:50px;overflow:auto">${box("")}<p id="away" style="width:60px;height:30px;background:blue"></p></div>
    <p id="gone" hidden>x</p>`,
    { t },
  );
  const seen = async (selector) => {
    const { size, colours } = await shoot({ selector }, [1, 1]);
    return [...size, ...colours];
  };
  assert.deepEqual(await seen("#low"), [80, 40, RED]);
  await page.evaluate(() => document.styleSheets[0].insertRule("#low { background: green }", 1));
  assert.deepEqual(await seen("#low"), [80, 40, GREEN]);
  assert.deepEqual(await seen("#away"), [60, 30, BLUE]);
  assert.match(await agent.error("screenshot", { selector: "#gone" }), /p#gone is hidden \(display:none\)/);
});

test("margins that collapse at the top of the page, and a <pre>'s, move nothing", async (t) => {
  const target = '<p style="width:50px;height:20px;background:blue"></p>';
  await world.page(
    `<main><h1 style="height:30px;margin:40px">A</h1><pre style="height:9px;margin:60px"></pre>${target}</main>`,
    { t },
  );
  assert.deepEqual((await shoot({ selector: "p" }, [0, 0], [49, 19])).colours, [BLUE, BLUE]);
});

test("what another origin keeps to itself is named every time, and the rest is drawn", async (t) => {
  const square =
    '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"><path d="M0 0h50v50H0z" fill="red"/></svg>';
  const other = await world.site({ "/logo.svg": square, "/ad": "<!doctype html>Ad" });
  await world.page(
    `${PLAIN}<img src="/own.svg"><img id="logo" src="${other.url}/logo.svg"><br><iframe id="ad" src="${other.url}/ad"></iframe>
    <canvas id="chart"></canvas><script>onload = () => chart.getContext("2d").drawImage(logo, 0, 0)</script>`,
    { t, routes: { "/own.svg": square } },
  );
  for (const _ of ["first", "again"]) {
    const { text, colours } = await shoot({}, [25, 25], [75, 25], [150, 120]);
    assert.deepEqual(colours, [RED, GREY, GREY]);
    assert.deepEqual(text.split("\n").slice(1), [
      `not drawn: "${other.url}/logo.svg" (it did not load, or CORS forbids reading it)`,
      'not drawn: "iframe#ad" (a frame of another origin)',
      'not drawn: "canvas#chart" (it shows content of another origin)',
    ]);
  }
  assert.deepEqual(await agent.json("get_network_requests"), []);
  assert.deepEqual(await agent.json("get_console_logs"), []);
});

test("a 20,000 px page at ratio 2 fits 2,000 px, top to bottom", async (t) => {
  const body = `${PLAIN}${box("background:red")}${box("height:19800px")}${box("background:blue")}`;
  await world.page(body, { t, deviceScaleFactor: 2 });
  const { size, colours, text } = await shoot({ fullPage: true }, [4, 4], [4, 1000], [4, 1995]);
  assert.deepEqual({ size, colours }, { size: [128, 2000], colours: [RED, WHITE, BLUE] });
  assert.match(text, /at 10% of CSS size\nText may be too small/);
  assert.deepEqual((await shoot({ selector: "div" })).size, [200, 200]);
});

test("the picture does not depend on what a secret field holds", async (t) => {
  const page = await world.page('<input name="token"><textarea id="secret"></textarea><input name="city">', { t });
  const filled = async (selector, value) => {
    await page.$$eval(
      selector,
      (fields, text) => fields.map((field) => Object.assign(field, { value: text })).length,
      value,
    );
    return (await shoot()).image.data;
  };
  const first = await filled("[name=token],#secret", "WWWW");
  assert.ok(first === (await filled("[name=token],#secret", "iiii")));
  assert.ok(first !== (await filled("[name=city]", "iiii")));
});

test("too many elements, and a CSP that forbids the image, are refused with the way out", async (t) => {
  await world.page("<p>x</p>".repeat(16_000), { t });
  assert.match(await agent.error("screenshot", { fullPage: true }), /draws 15000\. Take the viewport/);
  const policy = `<meta http-equiv="content-security-policy" content="img-src 'self'">`;
  await world.page(`<!doctype html>${policy}${world.scriptTag()}<p>x</p>`, { t });
  assert.match(await agent.error("screenshot"), /img-src must allow data:/);
});

test("a really hidden tab is drawn, read and evaluated", async (t) => {
  const site = await world.site({ "/": `${PLAIN}${box("background:blue")}<button>Go</button>` });
  t.after(world.openPlainChromium(site.url, ["--disable-popup-blocking"]).stop);
  const tab = (await world.tabAt(site.url)).id;
  await agent.call("evaluate", { tab, code: "void open('about:blank')" });
  await eventually(() => agent.json("evaluate", { tab, code: "document.hidden" }));
  const { colours, text } = await shoot({ tab }, [50, 50]);
  assert.deepEqual(colours, [BLUE]);
  assert.match(text, /The tab is hidden/);
  assert.match((await agent.call("snapshot", { tab })).text, /button "Go"/);
  assert.equal((await agent.json("inspect_element", { tab, selector: "button" })).hittable, true);
});

test("a viewport among 50,000 inline fields is drawn in place", async (t) => {
  const field = (index) => `<input style="background:${["red", "blue", "green"][index % 3]}"> `;
  const fields = Array.from({ length: 50_000 }, (_, index) => field(index)).join("");
  const style = "<style>input { width: 110px; height: 20px; border: 0; padding: 0; margin: 3px }</style>";
  const page = await world.page(`${PLAIN}${style}<h1>Fields</h1><form>${fields}</form>${box("background:blue")}`, {
    t,
  });
  for (const top of [0, 60_013, 1e7]) {
    const expected = await page.evaluate((y) => {
      scrollTo(0, y);
      return [100, 400, 690].flatMap((from) => {
        const rects = [...document.querySelectorAll("input,div")].map((it) => [it.getBoundingClientRect(), it]);
        const [{ x, top, bottom }, element] = rects.find(([rect]) => rect.bottom > from);
        const colour = getComputedStyle(element).backgroundColor.match(/\d+/g).join();
        return [top + 1, bottom - 2].map((at) => ({ point: [x + 9, Math.floor(at)], colour }));
      });
    }, top);
    const { colours } = await shoot({}, ...expected.map(({ point }) => point));
    assert.deepEqual(
      colours,
      expected.map(({ colour }) => colour),
      `at ${top}`,
    );
  }
});

test("through the proxy, a page whose CSP forbids data: images is drawn, and still cannot load one", async (t) => {
  const site = await world.site({
    "/": answer('<!doctype html><link rel="stylesheet" href="/a.css"><p></p><img src="/a.svg">', {
      "content-security-policy": "default-src 'self'",
    }),
    "/a.css": "body, p { margin: 0 } p { height: 100px; width: 100px; background: blue }",
    "/a.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"><rect width="50" height="50" fill="red"/></svg>',
  });
  const page = await world.open((await startProxy(agent, site.url)).url);
  t.after(() => page.close());
  assert.deepEqual((await shoot({}, [98, 98], [102, 98], [25, 125])).colours, [BLUE, WHITE, RED]);
  assert.deepEqual((await shoot({ selector: "img" }, [1, 1], [48, 48])).colours, [RED, RED]);
  assert.deepEqual(await agent.json("get_console_logs"), []);
  assert.equal(await page.evaluate(() => frames.length), 0);
  const src = `data:image/svg+xml,${site.routes["/a.svg"]}`;
  await assert.rejects(page.evaluate((src) => Object.assign(new Image(), { src }).decode(), src));
});
