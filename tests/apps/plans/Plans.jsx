import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const PLANS = [
  { name: "Starter", price: 0, note: "One project, community support" },
  { name: "Team", price: 24, note: "Ten projects, shared previews" },
];

function Plan({ name, price, note, choose }) {
  return (
    <section className="plan">
      <h2>{name}</h2>
      <p className="price">${price}</p>
      <p className="note">{note}</p>
      <button type="button" id={name.toLowerCase()} onClick={choose}>
        Choose {name}
      </button>
    </section>
  );
}

function Dialogs() {
  const native = useRef();
  return (
    <footer>
      <Dialog.Root>
        <Dialog.Trigger id="open-radix">Invite</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="veil" />
          <Dialog.Content id="radix" className="modal" aria-describedby={undefined}>
            <Dialog.Title>Invite</Dialog.Title>
            <input aria-label="Address" />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <button type="button" id="open-native" onClick={() => native.current.showModal()}>
        Voucher
      </button>
      <dialog id="native" ref={native} closedby="any">
        <h2>Voucher</h2>
        <input aria-label="Code" />
      </dialog>
    </footer>
  );
}

function Plans() {
  const [chosen, setChosen] = useState("none");
  return (
    <main>
      <h1>Pick a plan</h1>
      <div className="plans">
        {PLANS.map((plan) => (
          <Plan key={plan.name} {...plan} choose={() => setChosen(plan.name)} />
        ))}
      </div>
      <p id="chosen">Current plan: {chosen}</p>
      <Dialogs />
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Plans />);
