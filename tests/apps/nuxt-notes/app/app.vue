<template>
  <main>
    <NoteCard title="Groceries" />
  </main>
</template>
