import { Select } from "radix-ui";
import { useState } from "react";
import { Price } from "./Price.jsx";

const plans = {
  basic: { name: "Basic", price: { monthly: 9 } },
  enterprise: { name: "Enterprise", price: null },
};

export function PlanPicker() {
  const [chosen, setChosen] = useState("basic");
  return (
    <section>
      <Select.Root value={chosen} onValueChange={setChosen}>
        <Select.Trigger id="plan" aria-label="Plan">
          <Select.Value />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper" className="menu">
            <Select.Viewport>
              {Object.entries(plans).map(([id, { name }]) => (
                <Select.Item key={id} value={id}>
                  <Select.ItemText>{name}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Price plan={plans[chosen]} />
    </section>
  );
}
