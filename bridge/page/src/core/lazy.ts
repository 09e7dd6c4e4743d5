import { hubUrl } from "./address";

/**
 * Loads `src/lazy/<name>.ts` on first use. Such a module is bundled apart, so it shares no state with this script and
 * must be handed what it needs. `import()` keeps the script's CSP nonce, and needs no Trusted Types policy.
 */
export async function loadModule<Module>(name: string): Promise<Module> {
  try {
    return await import(`${hubUrl}/tabwire/${name}.js`);
  } catch (error) {
    throw new Error(`The page could not load Tabwire's ${name} module (${error}). Allow ${hubUrl} in its script-src.`);
  }
}
