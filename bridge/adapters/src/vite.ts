import { hubUrl, type Options } from "./address.js";
import { loaderSource } from "./loader.js";

/** The Vite plugin. It also serves SvelteKit, Nuxt, Astro and React Router. */
export function tabwire(options?: Options) {
  return {
    name: "tabwire",
    apply: (_config: unknown, { command }: { command: string }) => command === "serve" && !process.env.VITEST,
    transformIndexHtml: () => [
      // Browsers hide the details of an error that passes through a script of another origin, unless it came by CORS.
      {
        tag: "script",
        attrs: { src: `${hubUrl(options)}/tabwire.js`, crossorigin: true },
        injectTo: "head-prepend" as const,
      },
    ],
    // Frameworks write their own HTML, but Vite's client is the first module of every page, and imports this file.
    transform: (code: string, id: string) =>
      /\/dist\/client\/env\.mjs($|\?)/.test(id)
        ? { code: `${code}\n${loaderSource(hubUrl(options))}`, map: null }
        : null,
  };
}

export default tabwire;
