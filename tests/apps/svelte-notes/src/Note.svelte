<script>
let { note } = $props();
let likes = $state(3);
const author = $derived(note.author.name);
</script>

<article>
  <h2 class="title">{note.title}</h2>
  <button type="button" onclick={() => likes++}>by {author}, {likes} likes</button>
</article>

<style>
.title {
  color: teal;
}
</style>
