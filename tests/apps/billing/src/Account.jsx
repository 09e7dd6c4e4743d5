import { useState } from "react";

function Field({ value, onChange }) {
  return <input id="phrase" type="password" aria-label="Passphrase" value={value} onChange={onChange} />;
}

function Details({ open, onOpen }) {
  if (!open) {
    return (
      <button type="button" id="details" onClick={onOpen}>
        Details
      </button>
    );
  }
  return <button type="button" id="details" disabled aria-label="No details" />;
}

export function Account() {
  const [typed, setTyped] = useState("");
  const [open, setOpen] = useState(false);

  function signOut() {
    try {
      localStorage.removeItem(JSON.parse(localStorage.getItem("account")).id);
    } catch (error) {
      console.error("Sign-out failed", error);
    }
    location.href = "/?signed-out";
  }

  return (
    <section>
      <Field value={typed} onChange={(event) => setTyped(event.target.value)} apiKey="k-4f9a1c77e2b0" />
      <Details open={open} onOpen={() => setOpen(true)} />
      <button type="button" id="sign-out" onClick={signOut}>
        Sign out
      </button>
    </section>
  );
}
