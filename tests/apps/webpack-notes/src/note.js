export function authorOf(note) {
  const author = note.author.name;
  return `written by ${author}`;
}
