import type { Feature } from "../core/feature";
import { meetReact } from "./react";
import { watchScripts } from "./scripts";

export const source: Feature = {
  install(realm) {
    meetReact(realm);
    watchScripts(realm);
  },
};
