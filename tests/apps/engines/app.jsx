// One page with something for every tool.
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Price({ plan }) {
  return <output id="price">{plan.price.toFixed(2)}</output>;
}

function Form() {
  const [name, setName] = useState("");
  const [plan, setPlan] = useState("Free");
  const [note, setNote] = useState("ready");
  const save = async (event) => {
    event.preventDefault();
    const response = await fetch("/api/save", {
      method: "POST",
      body: JSON.stringify({ name, password: "hunter2hunter2" }),
    });
    setNote(`saved ${response.status}`);
  };
  const load = () => {
    const request = new XMLHttpRequest();
    request.onload = () => setNote(`loaded ${request.responseText}`);
    request.open("GET", "/api/load");
    request.send();
  };
  const crash = () => {
    console.log("about to %s", "crash", { nested: { deep: [1n] } });
    note.missing.property();
  };
  const leave = () => {
    console.error("leaving in a hurry");
    location.href = "/next";
  };
  return (
    <form onSubmit={save}>
      <label>
        Name <input id="name" value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      <select id="plan" aria-label="Plan" value={plan} onChange={(event) => setPlan(event.target.value)}>
        <option>Free</option>
        <option>Team</option>
      </select>
      <input
        id="terms"
        type="checkbox"
        aria-label="Terms"
        onChange={(event) => setNote(`terms ${event.target.checked}`)}
      />
      <input
        id="file"
        type="file"
        aria-label="File"
        onChange={(event) => setNote(`file ${event.target.files[0].name}`)}
      />
      <div id="editor" contentEditable onInput={(event) => setNote(`edited ${event.target.textContent}`)} />
      <Price plan={{ price: plan === "Team" ? 9 : 0 }} />
      <button type="submit">Save</button>
      <button type="button" onClick={load}>
        Load
      </button>
      <button type="button" onClick={crash}>
        Crash
      </button>
      <button type="button" onClick={() => setNote(`confirmed ${confirm("Sure?")}`)}>
        Ask
      </button>
      <button type="button" onClick={leave}>
        Leave
      </button>
      <button type="button" id="tip" onMouseEnter={() => setNote("hovered")}>
        Tip
      </button>
      <button type="button" id="covered">
        Covered
      </button>
      <p id="note">{note}</p>
      <p className="narrow">A label that is far too long</p>
      <img src="/dot.svg" alt="" />
      <div className="cover" />
    </form>
  );
}

createRoot(document.getElementById("root")).render(<Form />);
