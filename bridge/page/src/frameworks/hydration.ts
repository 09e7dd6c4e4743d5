// Whether a server-rendered page still waits for its framework. Until then it looks complete, and ignores input.

import { quietly } from "../core/native";
import { fiberOf } from "./react/fiber";
import { startMayHaveFailed } from "./start-failure";

interface NuxtRoot extends Element {
  __vue_app__?: { $nuxt?: { isHydrating?: boolean } };
}

const REACT_GLOBALS = ["__next_f", "__NEXT_DATA__", "__reactRouterContext", "__remixContext", "$_TSR"];

/** By framework: true from when the server's markup is there until the app is interactive. */
const IS_HYDRATING: Record<string, () => boolean> = {
  Nuxt() {
    const root = document.querySelector<NuxtRoot>("#__nuxt");
    return "__NUXT__" in window && root !== null && (!root.__vue_app__ || root.__vue_app__.$nuxt?.isHydrating === true);
  },
  SvelteKit: () =>
    Object.keys(window).some((name) => name.startsWith("__sveltekit_")) && !document.querySelector("#svelte-announcer"),
  Astro: () => document.querySelector("astro-island[ssr]:is([client=load],[client=idle],[client=only])") !== null,
  Angular: () => document.querySelector("app-root:empty:not([ng-version])") !== null,
  React: () =>
    REACT_GLOBALS.some((name) => name in window) && ![document.body, ...document.body.children].some(hasReactApp),
};

function hasReactApp(element: Element): boolean {
  return [element, element.firstElementChild].some((at) => at && fiberOf(at));
}

export function hydratingFramework(): string | undefined {
  if (startMayHaveFailed() || !document.body) return undefined;
  return Object.keys(IS_HYDRATING).find((name) => quietly(IS_HYDRATING[name] as () => boolean));
}
