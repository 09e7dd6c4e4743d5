<script>
import Note from "./Note.svelte";

let note = $state({ title: "Groceries", author: { name: "me" } });

async function save() {
  await fetch("/api/notes", { method: "POST", body: JSON.stringify({ title: "" }) });
}
</script>

<main>
  <Note {note} />
  <button type="button" id="save" onclick={save}>Save</button>
  <button type="button" id="orphan" onclick={() => (note = { title: "Orphan", author: null })}>Orphan</button>
</main>
