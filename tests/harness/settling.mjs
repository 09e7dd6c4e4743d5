// Pages whose button starts work by each of the ways that a browser offers.
import { WebSocketServer } from "ws";

/** Longer than any wait that Tabwire makes on a mere suspicion, so only work that it follows is awaited. */
export const SLOW_MS = 700;

export const delayed =
  (body, type = "text/javascript", milliseconds = SLOW_MS) =>
  (_, response) =>
    setTimeout(() => response.writeHead(200, { "content-type": type }).end(body), milliseconds);

/** `finish` changes the page and logs an error. */
export const buttonPage = (handler, more = "") => `<button id="go">Go</button><p id="out"></p>${more}
  <script>const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  function finish() { out.textContent = "Done"; console.error("boom") }
  go.onclick = async () => { ${handler} }</script>`;

export const ROUTES = {
  "/route.js": delayed('import "/part.js"; export const show = () => finish()'),
  "/part.js": delayed("", undefined, 50),
  "/finish.js": delayed("finish()", undefined, 100),
  "/empty.js": "",
  "/slow.js": delayed("finish()"),
  "/slow.css": delayed("p { color: red }", "text/css"),
  "/slow.svg": delayed('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "image/svg+xml"),
  "/frame": delayed("<!doctype html><p>Framed</p>", "text/html"),
  "/worker.js": `onmessage = () => setTimeout(() => postMessage(1), ${SLOW_MS})`,
  "/relay.js": `const channel = new BroadcastChannel("jobs"); postMessage("ready");
    channel.onmessage = () => setTimeout(() => channel.postMessage(1), 100)`,
  "/stream": (_, response) => {
    response.writeHead(200, { "content-type": "application/octet-stream" }).write(Buffer.alloc(2048));
    setTimeout(() => response.end("end"), SLOW_MS);
  },
};

/** Answers each message on the site's sockets, late. */
export function answerSockets(site) {
  new WebSocketServer({ server: site.server }).on("connection", (socket) => {
    socket.on("message", (data) => String(data) === "ask" && setTimeout(() => socket.send("answer"), SLOW_MS));
  });
}

const added = (tag, properties) =>
  `document.body.append(Object.assign(document.createElement("${tag}"), ${properties}))`;
const frames = (count) => `for (let n = 0; n < ${count}; n++) await new Promise(requestAnimationFrame)`;
/** The page shows `#ready` once it can be clicked. */
export const READY = `document.body.insertAdjacentHTML("beforeend", '<p id="ready">Ready</p>')`;

/** By name: the button's handler, and more of the page. */
export const CHANNELS = {
  "an awaited import": ['(await import("/route.js")).show()'],
  "an import with then": ['import("/route.js").then((route) => route.show())'],
  "an import behind a spinner": ['out.textContent = "Loading…"; (await import("/route.js")).show()'],
  "an import that nothing waits on": ['import("/finish.js")'],
  "a script tag": [added("script", '{ src: "/slow.js" }')],
  "a script tag after a change": [`out.textContent = "Started"; ${added("script", '{ src: "/slow.js" }')}`],
  "a script tag beside one that has run already": [
    `document.body.insertAdjacentHTML("beforeend", document.querySelector("[src='/empty.js']").outerHTML);
    ${added("script", '{ src: "/finish.js", async: false }')}`,
    '<script src="/empty.js"></script>',
  ],
  "a script tag that replaces an inert one": [
    `document.body.insertAdjacentHTML("beforeend", '<script id="inert" src="/finish.js"></' + 'script>'); await pause(0);
    inert.replaceWith(Object.assign(document.createElement("script"), { src: inert.src }))`,
  ],
  "a stylesheet": [added("link", '{ rel: "stylesheet", href: "/slow.css", onload: finish }')],
  "an image": ["picture.onload = finish; picture.src = '/slow.svg'", '<img id="picture" alt="">'],
  "an image in no document": ["Object.assign(new Image(), { onload: finish, src: '/slow.svg?detached' })"],
  "a frame": ["inner.onload = finish; inner.src = '/frame'", '<iframe id="inner"></iframe>'],
  "a view transition": ["document.startViewTransition(finish)"],
  "a view transition after another": [
    "await document.startViewTransition(() => {}).finished; document.startViewTransition(finish)",
  ],
  "a CSS transition": [
    "box.ontransitionend = finish; box.className = 'moved'",
    '<style>#box { transition: margin .6s } .moved { margin-left: 9px }</style><p id="box">Box</p>',
  ],
  "an exit animation after a change": [
    "out.textContent = 'Closing'; box.onanimationend = finish; box.className = 'off'",
    '<style>@keyframes fade { to { opacity: 0 } } .off { animation: fade .6s }</style><p id="box">Box</p>',
  ],
  "animate()": ["go.animate({ color: ['red', 'blue'] }, 600).onfinish = finish"],
  "an animation frame": ["requestAnimationFrame(() => requestAnimationFrame(finish))"],
  "a short loop of frames": [`${frames(4)}; finish()`],
  "an interval that ends": ["let n = 0; const id = setInterval(() => ++n > 2 && finish(clearInterval(id)), 30)"],
  "a long timer": ["setTimeout(finish, 900)"],
  "an idle callback": ["(window.requestIdleCallback ?? setTimeout)(() => finish())"],
  "a scheduled task": [`window.scheduler ? scheduler.postTask(finish, { delay: ${SLOW_MS} }) : finish()`],
  "a new worker": ["Object.assign(new Worker('/worker.js'), { onmessage: finish }).postMessage(1)"],
  "a broadcast channel": [
    "channel.postMessage(1)",
    `<script>const channel = Object.assign(new BroadcastChannel("jobs"), { onmessage: () => finish() });
    window.relay = Object.assign(new Worker("/relay.js"), { onmessage: () => ${READY} })</script>`,
  ],
  "a socket": [
    "socket.send('ask')",
    `<script>const socket = Object.assign(new WebSocket(location.origin.replace("http", "ws")),
      { onmessage: () => finish(), onopen: () => ${READY} })</script>`,
  ],
  "a FileReader": ["Object.assign(new FileReader(), { onload: finish }).readAsText(new Blob(['x'.repeat(1e6)]))"],
  "a blob": ["await new Blob(['x'.repeat(1e6)]).text(); finish()"],
  "a canvas's blob": ["document.createElement('canvas').toBlob(finish)"],
  "a stream": [
    "const reader = (await fetch('/stream')).body.getReader(); while (!(await reader.read()).done); finish()",
  ],
  "a response whose stream is only looked at": [
    "const response = await fetch('/finish.js'); if (response.body) await response.text(); finish()",
  ],
  IndexedDB: [
    `const opening = indexedDB.open("db" + Math.random());
    opening.onupgradeneeded = () => opening.result.createObjectStore("all");
    opening.onsuccess = () => { opening.result.transaction("all").objectStore("all").count().onsuccess = finish }`,
  ],
  "the cache": ["await (await caches.open('all')).add('/slow.css?cached'); finish()"],
  "Web Crypto": ["await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-384' }, true, ['sign']); finish()"],
};
