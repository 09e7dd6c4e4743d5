// The overlays and toolbars that frameworks add to a page in development. They are no part of the app.

export const DEV_TOOLS = [
  "[data-nextjs-dev-overlay],nextjs-portal,next-route-announcer,#__next-build-watcher",
  "#nuxt-devtools-container,nuxt-devtools-inspect-panel,nuxt-error-overlay,#vue-tracer-overlay,.nuxt-route-announcer",
  "#__vue-devtools-container__,#vue-inspector-container,#svelte-inspector-host,#svelte-announcer",
  "astro-dev-toolbar,.astro-route-announcer,vite-error-overlay",
  ".tsqd-parent-container,.TanStackRouterDevtools,[data-testid=tanstack_devtools]",
].join();

/** The elements that show errors, and in their shadow roots the parts that say what is wrong. */
const ERROR_OVERLAYS = "nextjs-portal,vite-error-overlay";
const ERROR_TEXTS = [
  "[id^=nextjs__container_][id$=_label],[id^=nextjs__container_][id$=_desc],[data-nextjs-terminal]",
  ".message,.file",
  // Astro's version of Vite's overlay.
  "#name,#message-content",
].join();

export function isDevTool(element: Element): boolean {
  return element.matches(DEV_TOOLS);
}

/** False for the tool's own outer elements. */
export function isInsideDevTool(element: Element): boolean {
  if (element.closest(DEV_TOOLS)) return !isDevTool(element);
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host !== undefined && (isDevTool(host) || isInsideDevTool(host));
}

/** The parts of the overlays in or at `scope` that now show an error. */
export function errorsShown(scope: Document | Element): Element[] {
  const overlays = [scope, ...scope.querySelectorAll(ERROR_OVERLAYS)] as Element[];
  return overlays
    .filter((overlay) => overlay.matches?.(ERROR_OVERLAYS))
    .flatMap((overlay) => [...(overlay.shadowRoot?.querySelectorAll(ERROR_TEXTS) ?? [])])
    .filter((part) => part.checkVisibility() && part.textContent?.trim());
}
