<script setup>
import { computed, ref } from "vue";

const props = defineProps(["note"]);
const likes = ref(3);
const author = computed(() => props.note.author.name);
</script>

<template>
  <article>
    <h2 class="title">{{ note.title }}</h2>
    <p>by {{ author }}, {{ likes }} likes</p>
  </article>
</template>

<style scoped>
.title {
  color: teal;
}
</style>
