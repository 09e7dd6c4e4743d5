import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { type AppState, setStartAtLogin } from "../backend";
import { attempt } from "./failure";
import { Icon, type IconName } from "./icon";

interface ButtonProps {
  does: () => unknown;
  kind?: "primary" | "quiet" | "danger";
  icon?: IconName;
  /** What it acts on, for screen readers, where a list repeats one button. */
  of?: string;
  disabled?: boolean;
  children: string;
}

export function Button({ does, kind, icon, of, disabled, children }: ButtonProps) {
  const label = of && `${children} ${of}`;
  return (
    <button type="button" class={kind} aria-label={label} disabled={disabled} onClick={() => attempt(does)}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SwitchProps {
  label: string;
  on: boolean;
  change: (on: boolean) => unknown;
  children: ComponentChildren;
}

/** A setting's row. The switch shows only what the app reports, so a change that failed never looks made. */
export function Switch({ label, on, change, children }: SwitchProps) {
  const id = useId();
  return (
    <div class="row">
      <div class="grow">
        <label class="strong" for={id}>
          {label}
        </label>
        <p class="muted" id={`${id}-help`}>
          {children}
        </p>
      </div>
      <button
        type="button"
        role="switch"
        id={id}
        aria-checked={on}
        aria-describedby={`${id}-help`}
        onClick={() => attempt(() => change(!on))}
      />
    </div>
  );
}

export function StartAtLogin({ state }: { state: AppState }) {
  return (
    <Switch label="Start at login" on={state.startsAtLogin} change={setStartAtLogin}>
      Tabwire waits in the tray, so a tab’s history is there when an agent arrives.
    </Switch>
  );
}
