import assert from "node:assert/strict";
import { test } from "node:test";
import { exported } from "../corpus/channels.mjs";
import { shows } from "../corpus/made-up.mjs";
import { eventually, useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const routes = { "/echo": (request, response) => request.pipe(response) };
const MARK = /^\[redacted:\w+:\d+ch:\w{6}\]$/;

const ways = {
  user: (page, selector, text) => page.locator(selector).pressSequentially(text),
  agent: (_, selector, value) => agent.call("act", { steps: [{ action: "type", selector, value }] }),
};
const finished = (count) =>
  eventually(async () => {
    const requests = await agent.json("get_network_requests");
    return requests.length === count && requests.every(({ responseBody }) => responseBody !== null) && requests;
  });

for (const [who, [pin, code, card, cvc]] of Object.entries({
  user: ["4821", "123456", "4111 1111 1111 1111", "737"],
  agent: ["9035", "570392", "5555 5555 5555 4444", "918"],
})) {
  test(`digits that the ${who} types into secret fields are marks under any name`, async (t) => {
    const page = await world.page(
      `<input id="a" type="password"><input id="b" autocomplete="one-time-code"><input id="c" autocomplete="cc-number">
       <input id="d" autocomplete="cc-csc"><button>Pay</button><script>
        document.querySelector("button").onclick = () => {
          const sent = { pin: a.value, code: b.value, cardNumber: c.value, x: +a.value, y: c.value.replaceAll(" ", ""), z: d.value };
          fetch("/echo?n=" + b.value, { method: "POST", body: JSON.stringify(sent) });
          fetch("/echo", { method: "POST", body: new URLSearchParams({ eins: a.value, zwei: c.value }) });
          console.log("checking " + a.value + " now", +b.value, { id: +a.value });
        };
      </script>`,
      { routes, t },
    );
    for (const [id, text] of Object.entries({ a: pin, b: code, c: card, d: cvc }))
      await ways[who](page, `#${id}`, text);
    const clicked = await agent.call("click", { selector: "button" });
    const [json, form] = await finished(2);
    const sent = JSON.parse(json.requestBody);
    for (const value of Object.values(sent)) assert.match(value, MARK);
    assert.deepEqual([sent.x, sent.y], [sent.pin, sent.cardNumber]);
    assert.equal(form.requestBody, `eins=${sent.pin}&zwei=${sent.cardNumber}`);
    assert.equal(form.responseBody, form.requestBody);
    const [log] = await agent.json("get_console_logs");
    assert.deepEqual(log.args, [`checking ${sent.pin} now`, sent.code, { id: +pin }]);
    for (const secret of [pin, code, card]) assert.ok(!shows(clicked.text + json.url, secret), secret);
  });

  test(`no first part of a password is logged while the ${who} types it`, async (t) => {
    const password = who === "user" ? "zebra-Qx7" : "walnutgrove";
    const page = await world.page(
      `<input type="password"><p>A zebra in a walnut tree</p><script>
        let previous = "";
        document.querySelector("input").oninput = ({ target: { value } }) => {
          console.log(value, { value, previous }, "now " + value + " so far");
          fetch("/echo?strength=" + value);
          previous = value;
        };
      </script>`,
      { routes, t },
    );
    await ways[who](page, "input", password);
    const requests = await finished(password.length);
    const logs = await agent.json("get_console_logs");
    assert.equal(logs.length, password.length);
    for (const [index, { args }] of logs.entries()) {
      assert.match(args[0], MARK);
      assert.deepEqual(args.slice(1), [
        { value: args[0], previous: logs[index - 1]?.args[0] ?? "" },
        `now ${args[0]} so far`,
      ]);
      assert.ok(requests[index].url.endsWith(`=${args[0]}`), requests[index].url);
    }
    assert.match((await agent.call("snapshot")).text, /A zebra in a walnut tree/);
  });
}

test("a code in one box for each digit is one secret, and may be sent with no change event", async (t) => {
  const page = await world.page(
    `<p><input maxlength="1" autocomplete="one-time-code">${'<input maxlength="1">'.repeat(5)}</p><script>
      const boxes = [...document.querySelectorAll("input")];
      oninput = ({ target }) => target.nextElementSibling?.focus() ??
        (boxes[5].value && fetch("/echo", { method: "POST", body: JSON.stringify({ answer: boxes.map((box) => box.value).join("") }) }));
    </script>`,
    { routes, t },
  );
  await page.click("input");
  await page.keyboard.type("640281");
  const [{ requestBody }] = await finished(1);
  assert.match(JSON.parse(requestBody).answer, MARK);
  assert.doesNotMatch((await agent.call("get_timeline", { types: ["interaction"] })).text, /input input '\d'/);
});

test("a name that a password starts with, and a field that only sounds secret, stay readable", async (t) => {
  const page = await world.page(
    `<input id="user" value="johnny"><input id="word" type="password"><input name="fromToken" value="USDC">
     <input name="tokenAmount" value="2500"><input name="secretary" value="Moneypenny">
     <button onclick="fetch('/echo', { method: 'POST', body: JSON.stringify({ user: user.value, word: word.value }) })">Go</button>`,
    { routes, t },
  );
  await page.locator("#word").pressSequentially("johnny1985");
  await page.click("button");
  const [{ requestBody }] = await finished(1);
  assert.match(requestBody, /^\{"user":"johnny","word":"\[redacted:password:10ch:/);
  assert.match((await agent.call("snapshot")).text, /USDC.*2500.*Moneypenny/s);
});

test("what is stored under a credential's name is a mark wherever code takes it", async (t) => {
  const page = await world.page("", { t });
  await page.evaluate(() => {
    // biome-ignore lint/suspicious/noDocumentCookie: apps do
    for (const cookie of ["theme=dark", "sid=opensesame77"]) document.cookie = cookie;
    localStorage.auth_token = "swordfish";
    sessionStorage.jwt = "c0ffee42d00d77";
    localStorage.language = "portuguese";
    console.log("restored", sessionStorage.jwt);
  });
  assert.match((await agent.json("get_console_logs"))[0].args[1], MARK);
  const run = (code) => agent.json("evaluate", { code });
  assert.match(await run("document.cookie"), /^theme=dark; sid=\[redacted:[^;]+\]$/);
  assert.match(await run('localStorage.getItem("auth_token")'), MARK);
  assert.match(await run('localStorage.apiKey = ["b7", "e1", "f00d", "99"].join("")'), MARK);
  assert.equal(await run("localStorage.language"), "portuguese");
  assert.doesNotMatch(await exported(agent), /swordfish|opensesame|c0ffee/);
});

test("without a hub, a reload hands over little, and no secret", async (t) => {
  const own = await useWorld(t);
  const first = await own.agent();
  const site = await own.site({
    ...routes,
    "/": `<input type="password">`,
    "/peek": "<!doctype html><title>No script</title>",
  });
  const page = await own.open(site.url);
  await first.close();
  await own.cli(["stop"]);
  await page.fill("input", "plainword");
  await page.evaluate(async () => {
    const body = "x".repeat(10_000);
    for (let count = 0; count < 460; count++) await (await fetch("/echo", { method: "POST", body })).text();
    const headers = { Authorization: "Bearer opensesame" };
    await fetch("/echo?token=letmein", { method: "POST", headers, body: '{"password":"plainword"}' });
    console.log("signed in with", document.querySelector("input").value);
    console.log("got", "9f8e7d6c5b4a39");
    console.error("the last error");
  });
  await page.goto(`${site.url}/peek`);
  const stored = await page.evaluate(() => JSON.stringify(sessionStorage));
  assert.ok(stored.length < 50_000, `${stored.length} characters`);
  assert.doesNotMatch(stored, /plainword|opensesame|letmein|9f8e7d/);

  const second = await own.agent();
  await page.goto(site.url);
  await own.tabAt(site.url);
  assert.match((await second.call("get_console_logs")).text, /the last error/);
  assert.match((await second.call("get_timeline", { types: ["http"] })).notes, /\d{3} older entries were dropped/);
});

test("a password that was typed while the hub was away is a mark, the same as before", async (t) => {
  const own = await useWorld(t);
  const ownAgent = await own.agent();
  const page = await own.page('<input type="password">');
  const { value: mark } = await ownAgent.json("fill", { selector: "input", value: "horse-4471" });
  await own.killHub();
  await page.evaluate(() => console.log({ geheim: document.querySelector("input").value }));
  const [log] = await eventually(async () => {
    const logs = await ownAgent.json("get_console_logs");
    return logs.length > 0 && logs;
  });
  assert.deepEqual(log.args, [{ geheim: mark }]);
});

test("a picker that says new-password to turn autofill off is no secret field", async (t) => {
  await world.page(
    `<input id="fruit" role="combobox" autocomplete="new-password"><input id="revealed" autocomplete="new-password">`,
    { t },
  );
  assert.equal((await agent.json("fill", { selector: "#fruit", value: "Apple" })).value, "Apple");
  assert.match((await agent.json("fill", { selector: "#revealed", value: "Quince" })).value, MARK);
});
