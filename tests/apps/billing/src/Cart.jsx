import { useMemo, useState } from "react";

export function Cart() {
  const [seats, setSeats] = useState(1);
  const currency = useMemo(() => new Intl.NumberFormat("en", { style: "currency", currency: "EUR" }), []);
  // The tests look for this bug.
  const total = useMemo(() => seats * 9, []);
  return (
    <section>
      <button type="button" id="add" onClick={() => setSeats(seats + 1)}>
        Add a seat
      </button>
      <output>{currency.format(total)}</output>
    </section>
  );
}
