// The little that an adapter puts into a page. The page script itself comes from the hub, so their versions agree.

/**
 * Runs the page script in `page`: before this returns if the hub is up, else as soon as it is.
 * Adapters send this function as text, so it uses nothing outside itself.
 */
export function load(page: typeof globalThis, hub: string): void {
  const { document } = page;
  const hasRun = () => Symbol.for("tabwire") in page;
  const loading = Symbol.for("tabwire.loader");
  if (!document || hasRun() || loading in page) return;
  Object.defineProperty(page, loading, { value: true });
  Object.assign(page, { TABWIRE_URL: hub });

  const src = `${hub}/tabwire.js`;
  const fetch = page.fetch.bind(page);
  const setTimeout = page.setTimeout.bind(page);
  const run = (source: { text: string } | { src: string; crossOrigin: string }) => {
    const nonce = document.querySelector<HTMLElement>("script[nonce], meta[nonce]")?.nonce;
    // Gone again at once, so that hydration never meets it.
    document.documentElement.appendChild(Object.assign(document.createElement("script"), { nonce }, source)).remove();
  };
  const runOnceUp = (pause: number): Promise<unknown> =>
    fetch(`${hub}/tabwire/ping`, { cache: "no-store", credentials: "omit" }).then(
      () => run({ src, crossOrigin: "anonymous" }),
      () => setTimeout(() => runOnceUp(Math.min(pause * 2, 3000)), pause),
    );

  try {
    // Only a blocking request gets the script in before the code that follows this call.
    const request = new page.XMLHttpRequest();
    request.open("GET", src, false);
    request.send();
    if (request.status === 200) run({ text: `${request.responseText}\n//# sourceURL=${src}` });
  } catch {
    // No hub yet.
  }
  if (!hasRun()) runOnceUp(250).catch(() => {});
}

/** A statement that calls {@link load}. */
export function loaderSource(hub: string): string {
  return `;(${load})(globalThis, ${JSON.stringify(hub)});`;
}
