<script setup>
import { ref } from "vue";
import Note from "./Note.vue";

const note = ref({ title: "Groceries", author: { name: "me" } });
const visits = ref(0);

async function save() {
  await fetch("/api/notes", { method: "POST", body: JSON.stringify({ title: "" }) });
}
</script>

<template>
  <main>
    <Note :note="note" />
    <button type="button" id="save" @click="save">Save</button>
    <button type="button" id="visit" @click="visits++">Visit</button>
    <button type="button" id="orphan" @click="note = { title: 'Orphan', author: null }">Orphan</button>
    <hr />
    <hr />
  </main>
</template>
