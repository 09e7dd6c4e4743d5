// The page wire by hand: for pages that carry Feedthrough's script, and for clients that misbehave.
import { once } from "node:events";
import { request } from "node:http";
import { WebSocket } from "ws";

/** Opens a socket. Rejects with the HTTP status when the handshake is refused. */
export async function dial(world, { port = world.port, origin = "http://localhost:1", headers } = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`, { origin: origin ?? undefined, headers });
  world.defer(() => socket.terminate());
  const received = [];
  const closed = new Promise((resolve) => socket.on("close", resolve));
  socket.on("error", () => {}).on("message", (data) => socket.emit("parsed", received.push(JSON.parse(data))));
  await once(socket, "open");
  const send = (message) => socket.send(JSON.stringify(message));
  return {
    socket,
    received,
    closed,
    send,
    /** Takes the oldest message of a type, waiting for one if need be. */
    async next(type) {
      for (;;) {
        const index = received.findIndex((message) => message.type === type);
        if (index >= 0) return received.splice(index, 1)[0];
        await once(socket, "parsed");
      }
    },
    /** Answers each command with what `answer` returns, also one that came with the welcome. */
    serve(answer) {
      const reply = (message) => {
        if (message.type === "command")
          send({ type: "result", commandId: message.id, ok: true, value: answer(message) });
      };
      received.forEach(reply);
      socket.on("message", (data) => reply(JSON.parse(data)));
    },
  };
}

export function identity(tab, url) {
  return { tab, document: `${tab}-1`, follows: [], presence: { url, title: "", hidden: false, focusedAt: Date.now() } };
}

/** A welcomed page. With `tab` it speaks as Tabwire's script does, and without as Feedthrough's. */
export async function wirePage(world, { tab, origin = "http://localhost:1", ...options } = {}) {
  const page = await dial(world, { origin, ...options });
  const url = `${origin}/${tab ?? ""}`;
  page.send({ type: "hello", url, tabwire: tab && identity(tab, url) });
  return Object.assign(page, { url, welcome: await page.next("welcome") });
}

/** The status of a plain request, with headers that `fetch` would not send. */
export async function statusOf(port, path, { body, ...options } = {}) {
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, agent: false, ...options }).end(body),
    "response",
  );
  response.resume();
  return response.statusCode;
}
