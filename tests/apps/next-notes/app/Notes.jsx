"use client";
import { useState } from "react";
import { Note } from "./Note.jsx";

export function Notes() {
  const [note, setNote] = useState({ title: "Groceries", author: { name: "me" } });

  async function save() {
    await fetch("/api/notes", { method: "POST", body: JSON.stringify({ title: "" }) });
  }

  return (
    <section>
      <Note note={note} />
      <button type="button" id="save" onClick={save}>
        Save
      </button>
      <button type="button" id="orphan" onClick={() => setNote({ title: "Orphan", author: null })}>
        Orphan
      </button>
    </section>
  );
}
