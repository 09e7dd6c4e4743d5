// Steady work to kill things in the middle of, with a ledger that shows a crossed, repeated or lost command.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { inTime } from "./waiting.mjs";
import { dial, identity } from "./wire.mjs";

/** `npm run test:long` sets this. */
export const isLongRun = process.env.TABWIRE_LONG_TESTS === "1";
export const ROUNDS = isLongRun ? 100 : 3;

let seed = Number(process.env.TABWIRE_TEST_SEED ?? 1);
export function randomBelow(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

export const LEDGER_PAGE = `<input id="field" oninput="fetch('/did?value=' + this.value)">`;

/** An agent in a project of its own, with a site that notes each value that its page was given. */
export async function startWorker(world, name, era) {
  const worker = { agent: await world.agent({ cwd: world.project(name), era }), sent: 0, done: [], ledger: [] };
  const note = (request, response) => response.end(void worker.ledger.push(request.url.split("=")[1]));
  const site = await world.site({ "/": LEDGER_PAGE, "/did": note }, { port: worker.agent.port });
  return Object.assign(worker, {
    url: `${site.url}/`,
    /** Whether one more command succeeded. Failing is allowed; hanging is not. */
    async step() {
      const value = `${name}-${++worker.sent}`;
      const call = worker.agent.attempt("fill", { selector: "#field", value, timeout: 20_000 });
      const reply = await inTime(
        call.catch(() => undefined),
        `the call with ${value}`,
        45_000,
      );
      const succeeded = reply?.isError === false && reply.json.value === value;
      if (succeeded && !/went away/.test(reply.notes)) worker.done.push({ value, notes: reply.notes });
      return succeeded;
    },
    check() {
      assert.deepEqual(
        worker.ledger.filter((value) => !value.startsWith(`${name}-`)),
        [],
        "crossed",
      );
      assert.equal(new Set(worker.ledger).size, worker.ledger.length, "repeated");
      const ledger = new Set(worker.ledger);
      assert.deepEqual(
        worker.done.filter(({ value }) => !ledger.has(value)),
        [],
        "reported as done, and never run",
      );
      assert.ok(worker.done.length >= ROUNDS);
    },
  });
}

/** Keeps each worker stepping while `fault` strikes at a seeded moment, until each has succeeded again. */
export async function strikeDuring(workers, fault) {
  let mended = false;
  const loops = workers.map(async (worker) => {
    while (!mended) if (!(await worker.step())) await pause(10);
    // One call may be lost to the fault itself.
    assert.ok((await worker.step()) || (await worker.step()), "the next call works");
  });
  const striking = pause(randomBelow(60)).then(fault);
  await Promise.all([striking.finally(() => (mended = true)), ...loops]);
}

/** A user who changes settings and sends messages. Whatever was confirmed must be there afterwards. */
export async function startUser(world) {
  const reader = await world.agent({ cwd: world.project("user") });
  const [allowed, confirmed] = [[], []];
  let [count, read] = [0, ""];
  const send = async (id) => {
    const page = await dial(world, { port: reader.port });
    page.send({ type: "hello", url: "http://localhost:1/", tabwire: identity(`user${id}`, "http://localhost:1/") });
    const message = { id: `m${id}`, url: "http://localhost:1/", text: `message ${id}.`, elements: [], pictures: [] };
    const exchange = async () => {
      await page.next("welcome");
      page.send({ type: "panel", request: { kind: "watch" } });
      page.send({ type: "panel", request: { kind: "send", message } });
      while (!(await page.next("panel")).notes?.some((note) => note.id === message.id));
      confirmed.push(message.text);
    };
    await inTime(Promise.race([exchange(), page.closed]), "a message to be confirmed");
    page.socket.terminate();
  };
  const allow = async (origin) => {
    if ((await world.cli(["origins", "allow", origin])).code === 0) allowed.push(origin);
  };
  return {
    /** Resolves whether or not the hub lived to confirm. */
    act: () =>
      pause(randomBelow(60)).then(() => Promise.allSettled([send(++count), allow(`https://site-${count}.example`)])),
    async check() {
      read += (await reader.attempt("get_user_messages")).text;
      // A hub that dies just after a reply repeats its messages.
      for (const text of confirmed) assert.ok(read.includes(text), `${text} in ${read}`);
      const origins = (await world.status()).origins.map(({ origin }) => origin);
      assert.deepEqual(
        allowed.filter((origin) => !origins.includes(origin)),
        [],
      );
      return { messages: confirmed.length, settings: allowed.length };
    },
  };
}

/** Kills the hub again and again, whoever hosts it. Each session must come through whole. */
export async function surviveHubDeaths(t, world, beforeRound) {
  const workers = [await startWorker(world, "a", "2025"), await startWorker(world, "b", "2026")];
  for (const worker of workers) await world.open(worker.url);
  const user = await startUser(world);
  await user.act();
  for (let round = 0; round < ROUNDS; round++) {
    await beforeRound?.();
    await Promise.all([user.act(), strikeDuring(workers, world.killHub)]);
    await user.check();
  }
  for (const worker of workers) {
    worker.check();
    const { name, port } = (await worker.agent.json("connection_status")).server;
    assert.deepEqual([name, port], [worker.agent.name, worker.agent.port]);
  }
  const kept = await user.check();
  assert.ok(kept.messages > 0 && kept.settings > 0);
  t.diagnostic(`${workers[0].sent + workers[1].sent} calls, ${kept.messages} messages, ${kept.settings} settings`);
}
