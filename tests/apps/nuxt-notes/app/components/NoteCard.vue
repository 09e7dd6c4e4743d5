<script setup>
defineProps({ title: String });
const likes = ref(0);
</script>

<template>
  <article>
    <h2>{{ title }}</h2>
    <button type="button" @click="likes++">Likes: {{ likes }}</button>
  </article>
</template>
