import { useLayoutEffect, useRef } from "preact/hooks";
import { answerQuit } from "../backend";
import { Button } from "./controls";

export function QuitDialog({ running }: { running: string[] }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby="quit-title" onClose={() => answerQuit(false)}>
      <h2 id="quit-title">Quit Tabwire?</h2>
      <p class="muted">Quitting stops what runs inside it:</p>
      <ul class="card">
        {running.map((name) => (
          <li class="row mono" key={name}>
            {name}
          </li>
        ))}
      </ul>
      <div class="buttons">
        <Button does={() => dialog.current?.close()}>Keep running</Button>
        <Button kind="danger" does={() => answerQuit(true)}>
          Stop and quit
        </Button>
      </div>
    </dialog>
  );
}
