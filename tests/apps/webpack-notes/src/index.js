import { authorOf } from "./note.js";

document.querySelector("#save").addEventListener("click", async () => {
  await fetch("/api/notes", { method: "POST", body: JSON.stringify({ title: "" }) });
});

document.querySelector("#orphan").addEventListener("click", () => {
  document.title = authorOf({ author: null });
});

import.meta.webpackHot.accept("./note.js", () => {
  document.body.dataset.updates = Number(document.body.dataset.updates ?? 0) + 1;
});
