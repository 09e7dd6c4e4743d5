import styles from "./note.module.css";

export function Note({ note }) {
  const author = note.author.name;
  return (
    <article>
      <h2 className={styles.title}>{note.title}</h2>
      <p>by {author}</p>
    </article>
  );
}
