// A client of the control API, through which tests wait on the hub's pushes.
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binary } from "./paths.mjs";
import { inTime } from "./waiting.mjs";

export const version = execFileSync(binary, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];

export function socketPath(home) {
  if (process.platform !== "win32") return join(home, "hub.sock");
  return `\\\\.\\pipe\\tabwire-${home.toLowerCase().replace(/[\\/:]/g, "-")}`;
}

export async function connectControl(home) {
  const socket = connect(socketPath(home));
  await once(socket, "connect");
  const events = new EventEmitter();
  const gone = new Promise((_, reject) => socket.on("close", () => reject(new Error("The hub went away"))));
  gone.catch(() => {});
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  createInterface(socket)
    .on("error", () => {})
    .on("line", (line) => {
      const { reply, status } = JSON.parse(line);
      if (reply) events.emit(`reply ${reply.id}`, reply.result);
      if (status) events.emit("status", status);
    });
  send({ version, role: { kind: "control" }, directory: "/", environment: {} });

  let nextId = 0;
  const request = async (request) => {
    const id = nextId++;
    send({ id, request });
    const [result] = await Promise.race([once(events, `reply ${id}`), gone]);
    if ("Err" in result) throw new Error(result.Err);
    return result.Ok;
  };
  const statusWhere = async (holds) => {
    let latest;
    const found = new Promise((resolve) => {
      events.on("status", (status) => {
        latest = status;
        if (holds(status)) resolve(status);
      });
    });
    await request({ method: "watch" });
    return inTime(Promise.race([found, gone]), () => `${holds} in ${JSON.stringify(latest)}`);
  };
  return { request, statusWhere, close: () => socket.destroy() };
}
