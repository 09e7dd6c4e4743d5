import { hubUrl, type Options } from "./address.js";
import { loaderSource } from "./loader.js";

interface ContextOrPage {
  addInitScript(script: { content: string }): Promise<unknown>;
}

/** Connects each web page that a Playwright context or page opens from now on. */
export async function tabwire(target: ContextOrPage, options?: Options): Promise<void> {
  const hub = hubUrl(options);
  // Inlined, the script runs before the page's first byte. With no hub yet, the loader waits for one.
  const script = await fetch(`${hub}/tabwire.js`, { signal: AbortSignal.timeout(5000) })
    .then((response) =>
      response.ok && /javascript/.test(`${response.headers.get("content-type")}`) ? response.text() : "",
    )
    .catch(() => "");
  const settings = `Object.assign(window, ${JSON.stringify({ TABWIRE_URL: hub, TABWIRE_PANEL: false })});`;
  const start = script ? `${script}\n//# sourceURL=${hub}/tabwire.js` : loaderSource(hub);
  await target.addInitScript({ content: `if (origin.startsWith("http")) {\n${settings}\n${start}\n}` });
}

export default tabwire;
