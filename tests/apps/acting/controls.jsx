// React with Radix: the controls that synthetic events most often get wrong.
import { Checkbox, Dialog, DropdownMenu, Select, Slider } from "radix-ui";
import { useEffect, useState, useTransition } from "react";
import { createRoot } from "react-dom/client";

function Greeting() {
  const [text, setText] = useState("Loading");
  useEffect(() => {
    fetch("/api/greeting.json")
      .then((response) => response.json())
      .then(({ greeting }) => setText(greeting));
  }, []);
  return <p id="greeting">{text}</p>;
}

function SlowRow({ number }) {
  for (const start = performance.now(); performance.now() - start < 2; );
  return <li>Row {number}</li>;
}

function App() {
  const [state, setState] = useState({ name: "", password: "", country: "fr", opened: 0, volume: 0 });
  const [rows, setRows] = useState([]);
  const [, startTransition] = useTransition();
  const set = (change) => setState((before) => ({ ...before, ...change }));
  window.state = state;
  return (
    <main>
      <DropdownMenu.Root onOpenChange={(open) => open && set({ opened: state.opened + 1 })}>
        <DropdownMenu.Trigger id="menu">Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content style={{ marginTop: 10 }}>
            <DropdownMenu.Item onSelect={() => set({ chosen: "rename" })}>Rename</DropdownMenu.Item>
            <DropdownMenu.Item onSelect={() => set({ chosen: "archive" })}>Archive</DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Select.Root onValueChange={(fruit) => set({ fruit })}>
        <Select.Trigger id="fruit" aria-label="Fruit">
          <Select.Value placeholder="Choose" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content>
            <Select.Viewport>
              {["Apple", "Pear", "Plum"].map((fruit) => (
                <Select.Item key={fruit} value={fruit.toLowerCase()}>
                  <Select.ItemText>{fruit}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Dialog.Root>
        <Dialog.Trigger id="new">New</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Content aria-describedby={undefined}>
            <Dialog.Title>New invoice</Dialog.Title>
            <input aria-label="Amount" />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Checkbox.Root id="terms" aria-label="Terms" onCheckedChange={(terms) => set({ terms })}>
        ?
      </Checkbox.Root>
      <Slider.Root
        style={{ position: "relative", display: "flex", width: 200, height: 20 }}
        onValueChange={([volume]) => set({ volume })}
      >
        <Slider.Thumb id="thumb" style={{ display: "block", width: 20, height: 20 }} />
      </Slider.Root>
      <input id="name" value={state.name} onChange={(event) => set({ name: event.target.value })} />
      <input id="login" type="password" value={state.password} onChange={(e) => set({ password: e.target.value })} />
      <input id="stubborn" value="fixed" onChange={() => {}} />
      <select id="country" value={state.country} onChange={(event) => set({ country: event.target.value })}>
        <option value="fr">France</option>
        <option value="nz">New Zealand</option>
      </select>
      <div id="editor" contentEditable onInput={(event) => set({ note: event.currentTarget.textContent })} />
      <button type="button" id="greet" onClick={() => set({ greeted: true })}>
        Greet
      </button>
      {state.greeted && <Greeting />}
      <button type="button" id="slow" onClick={() => startTransition(() => setRows([...Array(30).keys()]))}>
        Render slowly
      </button>
      <ul>
        {rows.map((number) => (
          <SlowRow key={number} number={number} />
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
