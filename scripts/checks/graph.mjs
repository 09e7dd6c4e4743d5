// Cycles and layers in a graph of imports, whatever the language.

/**
 * @typedef {object} Import
 * @property {string[]} from The importing file's path, in segments
 * @property {string[]} to The imported file's
 * @property {string} source Where it is written and what it names, for messages
 */

/**
 * Finds cycles among the files and folders that share a folder. Any cycle of files shows as one of these.
 * @param {Import[]} imports
 * @returns {string[]}
 */
export function findCycles(imports) {
  /** @type {Map<string, Map<string, Import[]>>} */
  const edges = new Map();
  for (const found of imports) {
    const depth = found.from.findIndex((segment, index) => segment !== found.to[index]);
    if (depth < 0) continue;
    const [from, to] = [found.from, found.to].map((path) => path.slice(0, depth + 1).join("/"));
    const targets = edges.get(from) ?? new Map();
    edges.set(from, targets.set(to, [...(targets.get(to) ?? []), found]));
  }

  const problems = [];
  const reported = new Set();
  for (const start of [...edges.keys()].sort()) {
    if (reported.has(start)) continue;
    const cycle = [...reachableFrom(start, edges)].filter((node) => reachableFrom(node, edges).has(start)).sort();
    if (cycle.length === 0) continue;
    const lines = [`Import cycle: ${cycle.join(", ")}`];
    for (const from of cycle) {
      reported.add(from);
      for (const [to, found] of edges.get(from) ?? []) {
        if (cycle.includes(to)) lines.push(describeEdge(from, to, found));
      }
    }
    problems.push(lines.join("\n"));
  }
  return problems;
}

/**
 * @param {string} start
 * @param {Map<string, Map<string, Import[]>>} edges
 */
function reachableFrom(start, edges) {
  const reached = new Set(edges.get(start)?.keys());
  for (const node of reached) {
    for (const next of edges.get(node)?.keys() ?? []) reached.add(next);
  }
  return reached;
}

/**
 * @param {string} from
 * @param {string} to
 * @param {Import[]} imports
 */
function describeEdge(from, to, imports) {
  const shown = imports.slice(0, 3).map((found) => found.source);
  if (imports.length > shown.length) shown.push(`${imports.length - shown.length} more`);
  return `  ${from.split("/").at(-1)} -> ${to.split("/").at(-1)}: ${shown.join("; ")}`;
}

/**
 * Finds the imports inside a folder that go to a higher layer.
 * @param {Import[]} imports
 * @param {string} folder
 * @param {string[][]} layers The names of the folder's children, lowest layer first
 * @returns {string[]}
 */
export function findUpwardImports(imports, folder, layers) {
  const depth = folder.split("/").length;
  /** @param {string[]} path */
  const layerOf = (path) =>
    path.slice(0, depth).join("/") === folder ? layers.findIndex((names) => names.includes(path[depth])) : -1;
  const problems = [];
  for (const { from, to, source } of imports) {
    if (layerOf(from) >= 0 && layerOf(to) > layerOf(from)) {
      problems.push(`Against the layers: ${from[depth]} imports ${to[depth]}, which is above it: ${source}`);
    }
  }
  return problems;
}
