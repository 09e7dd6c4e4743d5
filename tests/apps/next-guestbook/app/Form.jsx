"use client";
import { useActionState, useEffect, useState } from "react";

export function Form({ sign }) {
  const [outcome, action] = useActionState(sign, "");
  const [hydrated, setHydrated] = useState(false);
  useEffect(() => setHydrated(true), []);
  return (
    <form action={action}>
      <h1>Guestbook</h1>
      <input name="name" aria-label="Name" />
      <button type="submit" disabled={!hydrated}>
        Sign
      </button>
      <output>{outcome}</output>
    </form>
  );
}
