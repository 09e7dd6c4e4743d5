import { createRoot } from "react-dom/client";
import "./index.css";

function Row({ number }) {
  return <li>{number}</li>;
}

function Card() {
  const count = Number(new URLSearchParams(location.search).get("rows"));
  return (
    <main>
      <p className="w-20 truncate px-2">
        <span id="name">Northwind Traders International</span>
      </p>
      <ul hidden>
        {Array.from({ length: count }, (_, index) => index).map((number) => (
          <Row key={number} number={number} />
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Card />);
