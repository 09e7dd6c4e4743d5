<script>
import NoteCard from "$lib/NoteCard.svelte";
</script>

<main><NoteCard title="Groceries" /></main>
