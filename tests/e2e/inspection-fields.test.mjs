// The fields of inspect_element that Feedthrough's users rely on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorld } from "../harness/index.mjs";

const world = await useWorld();
const agent = await world.agent();
const page = await world.page(
  `<header id="top"></header><section id="plain"><header id="inner"></header><aside id="note"></aside></section>
  <section id="named" aria-label="Views"></section><main><aside id="side"></aside><footer id="end"></footer></main>
  <input placeholder="Search"><button>Go</button><select><option>a<option selected>b</select><a href="/docs">Docs</a>`,
);
const inspect = (selector) => agent.json("inspect_element", { selector });

test("a control's state has its type, and a link's its address", async () => {
  assert.deepEqual((await inspect("input")).state, { value: "", type: "text", placeholder: "Search", disabled: false });
  assert.equal((await inspect("button")).state.type, "submit");
  assert.equal((await inspect("select")).state.selectedIndex, 1);
  assert.deepEqual((await inspect("a")).state, { href: new URL("/docs", page.url()).href });
});

test("a landmark has its role only where HTML gives it one", async () => {
  const roles = { top: "banner", named: "region", side: "complementary" };
  for (const id of ["top", "plain", "inner", "note", "named", "side", "end"]) {
    assert.equal((await inspect(`#${id}`)).a11y.role, roles[id], id);
  }
  assert.equal((await inspect("#plain")).a11y.name, undefined);
  assert.deepEqual(
    (await agent.json("query_dom", { selector: "role=region" })).map(({ id }) => id),
    ["named"],
  );
});
