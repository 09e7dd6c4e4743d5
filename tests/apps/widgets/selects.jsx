// Selects and comboboxes of Radix, react-select and Material UI, and Material UI's date field.
import Autocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DateField } from "@mui/x-date-pickers/DateField";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { Checkbox, Popover, Select } from "radix-ui";
import { useState } from "react";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";
import { FRUITS, mount } from "./mount.jsx";

const options = FRUITS.map((fruit) => ({ label: fruit, value: fruit }));

function RadixSelect({ value, onChange }) {
  return (
    <Select.Root value={value ?? ""} onValueChange={onChange}>
      <Select.Trigger id="fruit" style={{ marginLeft: 200 }}>
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content position="popper" className="popup">
          {FRUITS.map((fruit) => (
            <Select.Item key={fruit} value={fruit}>
              <Select.ItemText>{fruit}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

/** Keeps the pointer from the page until it has faded out, and then takes the focus back. */
function FadingPopover() {
  return (
    <Popover.Root modal={true}>
      <style>{`@keyframes in { from { scale: 0.9 } } @keyframes out { to { opacity: 0 } }
        .popup { background: white } .popup[data-state=open] { animation: in 0.2s }
        .popup[data-state=closed] { animation: out 0.4s }`}</style>
      <Popover.Trigger id="open">Open</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popup">
          <Popover.Close id="close">Close</Popover.Close>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function MaterialSelect({ value, onChange }) {
  return (
    <TextField
      select
      fullWidth
      id="fruit"
      label="Fruit"
      slotProps={{ select: { multiple: true } }}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      {FRUITS.map((fruit) => (
        <MenuItem key={fruit} value={fruit}>
          {fruit}
        </MenuItem>
      ))}
    </TextField>
  );
}
MaterialSelect.initial = ["Apple"];

function SlowCheckbox({ value, onChange }) {
  const [isRefused, setRefused] = useState(false);
  const save = async (checked) => {
    onChange(checked);
    if ((await fetch("/refuse", { method: "POST" })).ok) return;
    onChange(!checked);
    setRefused(true);
  };
  return (
    <Checkbox.Root id="terms" checked={value ?? false} onCheckedChange={save}>
      {isRefused ? "Refused" : "Terms"}
    </Checkbox.Root>
  );
}

const search = (text) =>
  new Promise((resolve) =>
    setTimeout(
      resolve,
      200,
      options.filter(({ label }) => label.includes(text)),
    ),
  );

mount({
  radix: (props) => (
    <>
      <FadingPopover />
      <RadixSelect {...props} />
    </>
  ),
  radixFixed: () => <RadixSelect value="Pearl" />,
  radixCheckbox: SlowCheckbox,
  reactSelect: ({ onChange }) => (
    <ReactSelect inputId="fruit" options={options} onChange={({ value }) => onChange(value)} />
  ),
  reactSelectPlain: ({ onChange }) => (
    <ReactSelect inputId="fruit" isSearchable={false} options={options} onChange={({ value }) => onChange(value)} />
  ),
  reactSelectAsync: ({ onChange }) => (
    <AsyncSelect inputId="fruit" loadOptions={search} onChange={({ value }) => onChange(value)} />
  ),
  reactSelectFixed: () => <ReactSelect inputId="fruit" options={options} value={null} />,
  materialSelect: MaterialSelect,
  materialAutocomplete: ({ onChange }) => (
    <Autocomplete
      id="fruit"
      options={FRUITS}
      onChange={(_, fruit) => onChange(fruit)}
      renderInput={(props) => <TextField {...props} label="Fruit" />}
    />
  ),
  materialDate: ({ onChange }) => (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DateField label="Due" onChange={(day) => onChange(day?.isValid() ? day.format("YYYY-MM-DD") : null)} />
    </LocalizationProvider>
  ),
});
