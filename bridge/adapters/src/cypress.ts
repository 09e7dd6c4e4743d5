import { hubUrl, type Options } from "./address.js";
import { load } from "./loader.js";

/** Newer versions of Cypress hand values to the browser through `expose`, older ones through `env`. */
type Values = Partial<Record<"env" | "expose", object>>;

declare const Cypress: Record<"env", (name: string) => string | undefined> & {
  expose?: (name: string) => string | undefined;
  on(event: "window:before:load", listener: (page: typeof globalThis) => void): void;
};

/** For `setupNodeEvents`, which unlike the browser can read the environment. */
export function withTabwire<Config extends Values>(config: Config, options?: Options): Config {
  const TABWIRE_HUB = hubUrl(options);
  return { ...config, env: { ...config.env, TABWIRE_HUB }, expose: { ...config.expose, TABWIRE_HUB } };
}

/** For the support file: connects the app under test. */
export function tabwire(): void {
  const hub = Cypress.expose ? Cypress.expose("TABWIRE_HUB") : Cypress.env("TABWIRE_HUB");
  if (!hub) throw new Error("Tabwire: return withTabwire(config) from setupNodeEvents in the Cypress config.");
  Cypress.on("window:before:load", (page) => load(Object.assign(page, { TABWIRE_PANEL: false }), hub));
}

export default tabwire;
