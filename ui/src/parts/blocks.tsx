import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon";

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Notice({ children }: { children: string }) {
  return (
    <div class="notice" role="alert">
      <Icon name="warning" />
      <p>{children}</p>
    </div>
  );
}

/** A titled list, left out while it has no rows. */
export function Group({ title, help, children }: { title: string; help?: string; children: ComponentChildren[] }) {
  if (children.flat().length === 0) return null;
  return (
    <section class="group">
      <h2>{title}</h2>
      {help && <p class="muted">{help}</p>}
      <ul class="card">{children}</ul>
    </section>
  );
}

/** Always whole: cutting an origin short could hide the part that tells whose it is. */
export function Origin({ origin }: { origin: string }) {
  const hostAt = origin.indexOf("//") + 2;
  return (
    <span class="origin">
      <span class="muted">{origin.slice(0, hostAt)}</span>
      {origin.slice(hostAt)}
    </span>
  );
}
