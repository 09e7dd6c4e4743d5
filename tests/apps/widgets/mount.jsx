// Shows one example at a time, and keeps its value where a test can read it.
import { useState } from "react";
import { createRoot } from "react-dom/client";

export const FRUITS = ["Apple", "Pear", "Pearl", "Plum"];

function Example({ Widget }) {
  const [value, setValue] = useState(Widget.initial ?? null);
  window.value = value;
  return (
    <main style={{ width: 500 }}>
      <Widget value={value} onChange={setValue} />
      <button type="button" id="after">
        After
      </button>
    </main>
  );
}

export function mount(examples) {
  let root;
  window.show = (name) => {
    root?.unmount();
    root = createRoot(document.getElementById("root"));
    root.render(<Example Widget={examples[name]} />);
  };
}
