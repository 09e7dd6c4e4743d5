// A session of WebKitWebDriver, with MiniBrowser or the tray app as its browser.
import { eventually, freePorts, inTime } from "./waiting.mjs";

/** `browser` is `{binary, args}`. `stop` ends the driver and the browser. */
export async function startWebDriver(world, browser, env) {
  const port = await freePorts();
  const driver = world.spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore", env });
  async function send(method, path, body) {
    const request = fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const response = await inTime(request, path);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await eventually(() => send("GET", "/status"));
  const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": browser } };
  const { sessionId } = await send("POST", "/session", { capabilities });
  return {
    get: (path) => send("GET", `/session/${sessionId}${path}`),
    post: (path, body = {}) => send("POST", `/session/${sessionId}${path}`, body),
    stop: driver.stop,
  };
}
