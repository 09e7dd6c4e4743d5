<script>
let { title } = $props();
let likes = $state(0);
</script>

<article>
  <h2>{title}</h2>
  <button type="button" onclick={() => likes++}>Likes: {likes}</button>
</article>
