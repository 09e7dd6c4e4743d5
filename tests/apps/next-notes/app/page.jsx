import { Notes } from "./Notes.jsx";

export default function Page() {
  return (
    <main>
      <h1>Notes</h1>
      <Notes />
    </main>
  );
}
