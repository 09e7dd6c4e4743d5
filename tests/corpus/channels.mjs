// Sends the cases of a corpus through a real page and a real process, and returns all that an agent then reads.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../harness/index.mjs";

/** An agent whose `print` script prints the file `printed.txt`. */
export const printingAgent = (world, name) =>
  world.agent({ cwd: world.project(name, { "tabwire.kdl": 'script "print" "cat printed.txt"\n' }) });

/** Every page of a tool's reply. */
export async function allPages(agent, tool, args = {}) {
  const texts = [];
  for (let offset = 0; offset !== undefined; ) {
    const reply = await agent.call(tool, { ...args, offset });
    texts.push(reply.text);
    offset = reply.notes.match(/offset=(\d+) gives/)?.[1];
    offset &&= Number(offset);
  }
  return texts.join("\n");
}

export const exported = async (agent) =>
  readFileSync((await agent.json("get_timeline", { export: "jsonl" })).path, "utf8");

export async function printed(agent, text) {
  writeFileSync(join(agent.cwd, "printed.txt"), `${text}\n`);
  await agent.call("proc", { action: "start", script: "print" });
  await eventually(async () => !(await agent.json("proc", { action: "output", id: "print" })).running);
  return allPages(agent, "proc", { action: "output", id: "print" });
}

/** Opens a page that logs, sends, fetches or stores each case, as its channel says. */
export async function pageWith(world, cases, t) {
  const answer = (request, response) => {
    const { channel, text } = cases[new URL(request.url, "http://localhost").searchParams.get("case")] ?? {};
    response.writeHead(200, { "content-type": "text/plain; charset=utf-8" }).end(channel === "response" ? text : "");
  };
  const page = await world.page("", { routes: { "/a": answer }, t });
  await page.evaluate(async (cases) => {
    for (const [index, { channel, text }] of cases.entries()) {
      const [name, value] = text.split(/: |=(.*)/s, channel === "header" ? 1 : 2);
      if (channel === "log") console.log(text);
      if (channel === "object") console.log(...[JSON.parse(text)].flat());
      if (channel === "request") await fetch("/a", { method: "POST", body: text });
      if (channel === "response") await (await fetch(`/a?case=${index}`)).text();
      if (channel === "url") await fetch(text);
      if (channel === "header") await fetch("/a", { headers: { [name]: text.slice(name.length + 2) } });
      if (channel === "storage" || channel === "cookie")
        window.stored = [...(window.stored ?? []), [channel, name, value]];
    }
  }, cases);
  return page;
}

/** All that the agent reads about the cases. */
export async function repliesAbout(world, agent, cases, t) {
  const page = await pageWith(world, cases, t);
  const replies = [];
  for (const { channel, secret } of cases.filter(({ channel }) => channel === "storage" || channel === "cookie")) {
    const key = await page.evaluate(() => {
      const [channel, name, value] = window.stored.shift();
      if (channel === "storage") localStorage.setItem(name, value);
      // biome-ignore lint/suspicious/noDocumentCookie: apps do
      else document.cookie = `${name}=${value}`;
      return JSON.stringify(name);
    });
    const whole = channel === "cookie" ? "document.cookie" : `localStorage.getItem(${key})`;
    // Also the secret alone, as code that parses the value returns it.
    await page.evaluate((secret) => Object.assign(window, { parsed: secret }) && undefined, secret);
    replies.push((await agent.call("evaluate", { code: `[${whole}, parsed]` })).text);
  }
  const output = cases.filter(({ channel }) => channel === "output").map(({ text }) => text);
  replies.push(await printed(agent, output.join("\n")));
  for (const tool of ["get_console_logs", "get_network_requests"]) replies.push(await allPages(agent, tool));
  return [...replies, await exported(agent)].join("\n");
}
