// A page of invoices: six columns, the last with a button.
const FIRST = ["Ada", "Grace", "Alan", "Edsger", "Barbara", "Donald", "Margaret"];
const LAST = ["Northwind", "Contoso", "Fabrikam", "Tailspin", "Wingtip"];
const STATUS = ["Paid", "Overdue", "Draft"];

export const COLUMNS = ["Invoice", "Customer", "Email", "Amount", "Status", "Actions"];

export function invoices(count) {
  return Array.from({ length: count }, (_, index) => {
    const [first, last] = [FIRST[index % FIRST.length], LAST[index % LAST.length]];
    const email = `${first}${index}@${last}.example`.toLowerCase();
    return [`INV-${1000 + index}`, `${first} ${last}`, email, `$${(index * 37.31 + 12).toFixed(2)}`, STATUS[index % 3]];
  });
}

export function tablePage(count) {
  const cells = (tag, texts) => texts.map((text) => `<${tag}>${text}</${tag}>`).join("");
  const rows = invoices(count).map((row) => `<tr>${cells("td", [...row, "<button>Edit</button>"])}</tr>`);
  return `<style>body{font:14px sans-serif} td,th{padding:4px 12px;border-bottom:1px solid #ddd;text-align:left}</style>
    <h1>Invoices</h1><label>Search <input></label>
    <table><thead><tr>${cells("th", COLUMNS)}</tr></thead><tbody>${rows.join("")}</tbody></table>`;
}
