// The overlays and toolbars that frameworks add to a page in development. They are no part of the app.

const TAGS = new Set([
  "nextjs-portal",
  "next-route-announcer",
  "nuxt-devtools-inspect-panel",
  "nuxt-error-overlay",
  "astro-dev-toolbar",
  "vite-error-overlay",
]);
const IDS = new Set([
  "__next-build-watcher",
  "nuxt-devtools-container",
  "vue-tracer-overlay",
  "__vue-devtools-container__",
  "vue-inspector-container",
  "svelte-inspector-host",
  "svelte-announcer",
  "tanstack_devtools",
]);
const OTHERS =
  "[data-nextjs-dev-overlay],.nuxt-route-announcer,.astro-route-announcer,.tsqd-parent-container,.TanStackRouterDevtools,[data-testid=tanstack_devtools]";
/** The tags that `OTHERS` have. */
const OTHER_TAGS = /^(script|span|div|footer)$/;

const FEW = 100;

export const DEV_TOOLS: string = [...TAGS, ...Array.from(IDS, (id) => `#${id}`), OTHERS].join();

/** The elements that show errors, and in their shadow roots the parts that say what is wrong. */
const ERROR_OVERLAYS = ["nextjs-portal", "vite-error-overlay"];
const ERROR_TEXTS = [
  "[id^=nextjs__container_][id$=_label],[id^=nextjs__container_][id$=_desc],[data-nextjs-terminal]",
  ".message,.file",
  // Astro's version of Vite's overlay.
  "#name,#message-content",
].join();

/** Asked of every element in a walk, where matching `DEV_TOOLS` would cost more than all the rest. */
export function isDevTool(element: Element): boolean {
  const tag = element.localName;
  if (TAGS.has(tag)) return true;
  return element.hasAttributes() && (IDS.has(element.id) || (OTHER_TAGS.test(tag) && element.matches(OTHERS)));
}

/** Those of the elements that are not inside a dev tool. A tool's own outer element is kept. */
export function outsideDevTools(root: Document | ShadowRoot | Element, elements: Element[]): Element[] {
  // Looking up from a few is faster than searching the tree, and for many it is the other way round.
  if (elements.length < FEW) return elements.filter((element) => !isInsideDevTool(element));
  const { host } = root as Partial<ShadowRoot>;
  if (host && (isDevTool(host) || isInsideDevTool(host))) return [];
  const tools = [...root.querySelectorAll(DEV_TOOLS)];
  return elements.filter((element) => !tools.some((tool) => tool !== element && tool.contains(element)));
}

function isInsideDevTool(element: Element): boolean {
  if (element.closest(DEV_TOOLS)) return !isDevTool(element);
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host !== undefined && (isDevTool(host) || isInsideDevTool(host));
}

/** The parts of the overlays in or at `scope` that now show an error. */
export function errorsShown(scope: Document | Element): Element[] {
  const overlays = [scope as Element, ...ERROR_OVERLAYS.flatMap((tag) => [...scope.getElementsByTagName(tag)])];
  return overlays
    .filter((overlay) => ERROR_OVERLAYS.includes(overlay.localName))
    .flatMap((overlay) => [...(overlay.shadowRoot?.querySelectorAll(ERROR_TEXTS) ?? [])])
    .filter((part) => part.checkVisibility() && part.textContent?.trim());
}
