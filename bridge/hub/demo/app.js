// The bugs in this file and in style.css are planted.

const invoices = [
  { customer: "Mill Lane Studio", status: "Paid", amount: 480, contact: { email: "studio@example.com" } },
  { customer: "Corner Bakery", status: "Awaiting payment", amount: 1250, contact: null },
  { customer: "North Pier Cycles", status: "Overdue", amount: 96, contact: { email: "cycles@example.com" } },
];

/** @param {string} text */
function say(text) {
  document.querySelector("#status").textContent = text;
}

/** @param {(typeof invoices)[number]} invoice */
function remind(invoice) {
  say(`Reminder sent to ${invoice.contact.email}`);
}

/** @param {(typeof invoices)[number]} invoice */
function addRow(invoice) {
  const row = document.querySelector("#invoices").insertRow();
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  row.insertCell().append(invoice.customer);
  row.insertCell().append(create("span", { className: "badge", textContent: invoice.status }));
  row.insertCell().append(`€${invoice.amount.toFixed(2)}`);
  row.insertCell().append(create("button", { textContent: "Remind", onclick: () => remind(invoice) }));
}

/** @param {SubmitEvent} event */
async function sendInvoice(event) {
  event.preventDefault();
  const invoice = {
    customer: document.querySelector("#customer").value,
    amount: document.querySelector("#amount").value,
  };
  const response = await fetch("/api/invoices", { method: "POST", body: JSON.stringify(invoice) });
  if (response.ok) addRow({ ...(await response.json()), status: "Sent", contact: null });
}

invoices.forEach(addRow);
document.querySelector("#new-invoice").addEventListener("submit", sendInvoice);
document.querySelector("#export").addEventListener("click", () => say(`Exported ${invoices.length} invoices`));
