import type { Feature } from "./feature";

export const pageInfo: Feature = {
  commands: {
    get_page_info: () => ({
      url: location.href.slice(0, 10_000),
      title: document.title.slice(0, 2000),
      readyState: document.readyState,
      viewport: { width: innerWidth, height: innerHeight },
      scroll: { x: scrollX, y: scrollY },
      userAgent: navigator.userAgent,
    }),
    // Its answer follows all that was logged before it.
    sync: () => null,
  },
};
