import { Suspense } from "react";
import { Form } from "./Form.jsx";

export const dynamic = "force-dynamic";

/** Waits for a server of the test's, which so decides when the stream goes on. */
async function Visitors({ from }) {
  return <p id="visitors">{await (await fetch(from, { cache: "no-store" })).text()}</p>;
}

export default async function Page({ searchParams }) {
  async function sign(_, form) {
    "use server";
    return `Signed by ${form.get("name")}`;
  }

  return (
    <main>
      <Form sign={sign} />
      <Suspense fallback={<p>Counting visitors</p>}>
        <Visitors from={(await searchParams).visitors} />
      </Suspense>
    </main>
  );
}
