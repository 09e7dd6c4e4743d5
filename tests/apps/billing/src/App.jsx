import { Account } from "./Account.jsx";
import { Boundary } from "./Boundary.jsx";
import { Cart } from "./Cart.jsx";
import { InvoiceDialog } from "./InvoiceDialog.jsx";
import { PlanPicker } from "./PlanPicker.jsx";
import { Toolbar } from "./Toolbar.jsx";

export function App() {
  return (
    <main>
      <h1>Billing</h1>
      <Toolbar customer="Northwind Traders International" />
      <InvoiceDialog />
      <Boundary>
        <PlanPicker />
      </Boundary>
      <Cart />
      <Account />
    </main>
  );
}
