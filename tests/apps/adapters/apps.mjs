// The smallest real app of each framework, set up as docs/adapters.md says. Each logs as its first module runs,
// and has a button that counts clicks.

/** The apps share the packages of this folder, which lies above each. */
const PACKAGES_ROOT = JSON.stringify(import.meta.dirname);
const STARTED = `console.log("app started");`;
const COUNTER = `import { useEffect, useState } from "react";
${STARTED}
export default function Counter() {
  const [count, setCount] = useState(0);
  useEffect(() => console.log("app ready"), []);
  return <button onClick={() => setCount(count + 1)}>Clicks: {count}</button>;
}`;
const PLAIN = `${STARTED}
document.querySelector("button").onclick = (event) => { event.target.textContent = "Clicks: 1"; };
console.log("app ready");`;
const pageWith = (script) =>
  `<!doctype html><html><head><title>App</title></head><body><button>Clicks: 0</button>${script}</body></html>`;
const viteConfig = (imports, plugins) => `import tabwire from "tabwire/vite"; ${imports}
export default { plugins: [${plugins}], server: { fs: { allow: [${PACKAGES_ROOT}] } } };`;

const next = (bundler) => ({
  dev: `next dev ${bundler} --port`,
  build: `next build ${bundler}`,
  output: ".next",
  files: {
    "next.config.mjs": `import withTabwire from "tabwire/next";
      export default withTabwire({ experimental: { cpus: 1 }, turbopack: { root: ${PACKAGES_ROOT} } });`,
    "app/layout.jsx": "export default function Layout({ children }) { return <html><body>{children}</body></html>; }",
    "app/page.jsx": `"use client";\n${COUNTER}`,
  },
});

export const APPS = {
  vite: {
    dev: "vite --port",
    build: "vite build",
    output: "dist",
    files: {
      "vite.config.js": viteConfig("", "tabwire()"),
      "index.html": pageWith(`<script type="module" src="/main.js"></script>`),
      "main.js": PLAIN,
    },
  },
  sveltekit: {
    dev: "vite dev --port",
    build: "vite build",
    output: ".svelte-kit/output",
    files: {
      "vite.config.js": viteConfig(`import { sveltekit } from "@sveltejs/kit/vite";`, "sveltekit(), tabwire()"),
      "svelte.config.js": "export default {};",
      "src/app.html":
        "<!doctype html><html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>",
      "src/routes/+page.svelte": `<script module>${STARTED}</script>
        <script>let count = $state(0); $effect(() => console.log("app ready"));</script>
        <button onclick={() => count++}>Clicks: {count}</button>`,
    },
  },
  nuxt: {
    dev: "nuxt dev --no-fork --port",
    build: "nuxt build",
    output: ".output",
    files: {
      "nuxt.config.js": `import tabwire from "tabwire/vite";
        export default { compatibilityDate: "2026-01-01", devtools: { enabled: false }, vite: { plugins: [tabwire()] } };`,
      "app/app.vue": `<script>${STARTED}</script>
        <script setup>const count = ref(0); onMounted(() => console.log("app ready"));</script>
        <template><button @click="count++">Clicks: {{ count }}</button></template>`,
    },
  },
  astro: {
    dev: "astro dev --port",
    build: "astro build",
    output: "dist",
    files: {
      "astro.config.js": `import tabwire from "tabwire/vite";
        export default { devToolbar: { enabled: false }, vite: { plugins: [tabwire()] } };`,
      "src/pages/index.astro": pageWith(`<script>${PLAIN}</script>`),
    },
  },
  "react-router": {
    dev: "react-router dev --port",
    build: "react-router build",
    output: "build",
    dependencies: { "@react-router/node": "*", isbot: "*" },
    files: {
      "vite.config.js": viteConfig(`import { reactRouter } from "@react-router/dev/vite";`, "reactRouter(), tabwire()"),
      "public/favicon.ico": "",
      "app/routes.js": `export default [{ index: true, file: "home.jsx" }];`,
      "app/root.jsx": `import { Outlet, Scripts } from "react-router";
        export default function Root() { return <html><head /><body><Outlet /><Scripts /></body></html>; }`,
      "app/home.jsx": COUNTER,
    },
  },
  "next-turbopack": next("--turbopack"),
  "next-webpack": next("--webpack"),
  webpack: {
    dev: "webpack serve --mode development --port",
    build: "webpack --mode production",
    output: "dist",
    files: {
      "webpack.config.cjs": `const { tabwire } = require("tabwire/webpack");
        module.exports = { plugins: [tabwire()], devServer: { host: "localhost" } };`,
      "public/index.html": pageWith(`<script src="/main.js"></script>`),
      "src/index.js": PLAIN,
    },
  },
};

/** A test that ends once an agent has clicked its button. */
export const playwrightSuite = (url, launchOptions) => ({
  "playwright.config.js": `export default ${JSON.stringify({ timeout: 0, use: { launchOptions } })};`,
  "app.spec.js": `import { expect, test } from "@playwright/test";
    import tabwire from "tabwire/playwright";
    test.beforeEach(({ context }) => tabwire(context));
    test("an agent joins in", async ({ page }) => {
      await page.goto("${url}");
      await expect(page.getByRole("button")).toHaveText("Clicks: 1", { timeout: 120000 });
      expect(await page.evaluate("window.TABWIRE_PANEL")).toBe(false);
      await expect(page.locator("tabwire-ui")).toHaveCount(0);
      console.log("the test saw the click");
      await page.getByText("Done").waitFor();
    });`,
});

export const PLAIN_PAGE = pageWith(`<script>${PLAIN}</script>`);
