// Loads the code that only `import()` reaches. The build turns each such import into a call of `load`.
// A lazy module shares all that it imports with this script, but sees an `export let` only as it was at the start.

import { hubUrl } from "./address";

const modules = new Map<string, Promise<unknown>>();
let failures = 0;

/** `import()` keeps the script's CSP nonce, and needs no Trusted Types policy. */
function load(file: string): Promise<unknown> {
  let module = modules.get(file);
  if (!module) {
    // Chromium remembers that a URL failed, and would not ask a restarted hub for it again.
    module = import(`${hubUrl}/tabwire/${file}${failures ? `?retry=${failures}` : ""}`).catch((error) => {
      modules.delete(file);
      failures++;
      if (error instanceof LoadError) throw error;
      throw new LoadError(
        `The page could not load a module of Tabwire's (${error}). Allow ${hubUrl} in its script-src, or reload it if Tabwire was upgraded.`,
      );
    });
    modules.set(file, module);
  }
  return module;
}

class LoadError extends Error {}

export function installModuleLoader(): void {
  const loader = {
    load,
    shared: undefined as object | undefined,
    /** Takes the script's exports. A second copy of the script does not start, so its exports are ignored. */
    share(exports: object): void {
      loader.shared ??= exports;
    },
  };
  Object.defineProperty(window, Symbol.for("tabwire.modules"), { value: loader });
}
