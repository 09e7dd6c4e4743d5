// Where the hub is, and what belongs to Tabwire rather than to the app.

import DEV_TOOL_PATHS from "../../../protocol/dev-tool-paths.json";

const script = document.currentScript as HTMLScriptElement | null;
const announced = (window as { TABWIRE_URL?: string }).TABWIRE_URL;

/** The hub's URL with no trailing slash: the folder that this script came from, unless it was inlined. */
export const hubUrl: string = (script?.src ? new URL(".", script.src).href : (announced ?? "http://127.0.0.1:8765"))
  .replace(/^ws/, "http")
  .replace(/\/$/, "");

// The proxy added this tag, and React 18 would not hydrate a document with a tag that it did not render.
if (hubUrl.endsWith("/__devtool_metrics")) script?.remove();

export function isOwnUrl(url: string): boolean {
  return url.startsWith(`${hubUrl}/tabwire/`) || url.startsWith(`${hubUrl}/tabwire.js`);
}

/** Also true of what a dev server's client or a framework's dev tools ask for. */
export function isToolingUrl(url: string): boolean {
  const [path = ""] = url.split("?", 1);
  return isOwnUrl(url) || DEV_TOOL_PATHS.some((part) => path.includes(part));
}

/** The tag of every element that Tabwire adds to a page. */
export const OWN_TAG = "tabwire-ui";

/** The attribute of the elements that the screenshot library adds while it draws. */
export const DRAWING_HELPER = "data-snapdom-internal";

export function isOwnNode(node: unknown): boolean {
  const element = node as Element | null;
  return element?.localName === OWN_TAG || element?.hasAttribute?.(DRAWING_HELPER) === true;
}
