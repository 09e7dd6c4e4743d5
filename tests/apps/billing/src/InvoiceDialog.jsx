import { Dialog } from "radix-ui";
import { useState } from "react";

export function InvoiceDialog() {
  const [open, setOpen] = useState(false);
  const [amount, setAmount] = useState("12,50");

  async function send() {
    const request = { method: "POST", headers: { "content-type": "application/json" } };
    await fetch("/api/invoices", { ...request, body: JSON.stringify({ amount }) });
    setOpen(false);
  }

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger id="new">New invoice</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Content className="dialog" aria-describedby={undefined}>
          <Dialog.Title>New invoice</Dialog.Title>
          <input aria-label="Amount" value={amount} onChange={(event) => setAmount(event.target.value)} />
          <button type="button" id="send" onClick={send}>
            Send
          </button>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
