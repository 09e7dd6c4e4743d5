// Turns esbuild's split output into one classic script, and modules that share its code and state.
// Each import between output files becomes a call to the loader in src/core/lazy.ts.

const LOADER = 'globalThis[Symbol.for("tabwire.modules")]';
/** A file of the output, which starts with the hash of its content. */
const FILE = String.raw`"\./([A-Z\d]{8}-[\w-]+\.js)"`;
const STATIC_IMPORT = new RegExp(String.raw`import(?:\{([^}]*)\}from)?${FILE};`, "g");
const DYNAMIC_IMPORT = new RegExp(String.raw`import\(${FILE}\)`, "g");
const EXPORTS = /export\{([^}]*)\};?\s*$/;

/** @param {string} code */
function loadThroughLoader(code) {
  return code.replace(DYNAMIC_IMPORT, `${LOADER}.load("$1")`);
}

/**
 * The script that every page loads, from the chunk that holds all that src/main.ts imports.
 * @param {string} code
 */
export function linkScript(code) {
  const shared = loadThroughLoader(code).replace(
    EXPORTS,
    (_, names) => `${LOADER}?.share({${names.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}})`,
  );
  return `(()=>{"use strict";${shared}})();\n`;
}

/**
 * @param {string} code
 * @param {string} scriptChunk The name of the chunk that became the script.
 */
export function linkModule(code, scriptChunk) {
  /** @type {{ pattern: string, source: string }[]} */
  const imports = [];
  const body = code.replace(STATIC_IMPORT, (_, names = "", file) => {
    const source = file === scriptChunk ? `${LOADER}.shared` : `${LOADER}.load("${file}")`;
    imports.push({ pattern: `{${names.replaceAll(" as ", ":")}}`, source });
    return "";
  });
  const patterns = imports.map(({ pattern }) => pattern);
  const sources = imports.map(({ source }) => source);
  return `const[${patterns}]=await Promise.all([${sources}]);${loadThroughLoader(body)}`;
}
