import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "./icon";

let show: (message: string) => void;

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  show("");
  try {
    await work();
  } catch (error) {
    show(String(error));
  }
}

export function FailureToast() {
  const [message, setMessage] = useState("");
  useLayoutEffect(() => {
    show = setMessage;
  }, []);
  if (!message) return null;
  return (
    <div class="toast notice" role="alert">
      <Icon name="warning" />
      <p>{message}</p>
      <button type="button" class="quiet" aria-label="Dismiss" onClick={() => setMessage("")}>
        <Icon name="close" />
      </button>
    </div>
  );
}
