// Import cycles, and imports against scripts/layers.toml. Rust's test code is exempt.
import { projectFiles, readToml } from "./files.mjs";
import { findCycles, findUpwardImports } from "./graph.mjs";
import { crates } from "./rust.mjs";
import { typescriptImports } from "./typescript.mjs";

const LAYERS_FILE = "scripts/layers.toml";

/** @returns {string[]} */
export function checkImports() {
  const { layers, forbidden } = readToml(LAYERS_FILE);
  const references = crates.flatMap((crate) => crate.references).filter((reference) => !reference.isTest);
  const imports = [...crateImports(), ...moduleImports(references), ...typescriptImports()];

  const problems = findCycles(imports);
  for (const [folder, names] of Object.entries(layers)) {
    problems.push(...findUpwardImports(imports, folder, names));
    for (const child of childrenOf(folder)) {
      if (!names.flat().includes(child)) problems.push(`${folder}/${child} is in no layer. Add it to ${LAYERS_FILE}.`);
    }
  }
  for (const [folder, paths] of Object.entries(forbidden)) {
    problems.push(...findForbiddenPaths(references, folder, paths));
  }
  return problems;
}

/** @returns {import("./graph.mjs").Import[]} */
function crateImports() {
  return crates.flatMap(({ name, manifestFile, listed }) =>
    listed("dependencies").map((other) => ({ from: ["crates", name], to: ["crates", other], source: manifestFile })),
  );
}

/**
 * @param {import("./rust.mjs").ResolvedReference[]} references
 * @returns {import("./graph.mjs").Import[]}
 */
function moduleImports(references) {
  const imports = [];
  for (const { from, target, file, line, path } of references) {
    if (!target.module) continue;
    imports.push({ from: from.location, to: target.module.location, source: `${file}:${line} ${path.join("::")}` });
  }
  return imports;
}

/**
 * @param {string} folder
 * @returns {Set<string>} its subfolders, or the crates
 */
function childrenOf(folder) {
  if (folder === "crates") return new Set(crates.map((crate) => crate.name));
  const inside = projectFiles.filter((file) => file.startsWith(`${folder}/`));
  const paths = inside.map((file) => file.slice(folder.length + 1).split("/"));
  return new Set(paths.filter((path) => path.length > 1).map((path) => path[0]));
}

/**
 * @param {import("./rust.mjs").ResolvedReference[]} references
 * @param {string} folder
 * @param {string[]} paths
 */
function findForbiddenPaths(references, folder, paths) {
  const problems = [];
  for (const { from, target, file, line } of references) {
    if (!target.external || !from.location.join("/").startsWith(`${folder}/`)) continue;
    const named = `${target.external.join("::")}::`;
    const path = paths.find((path) => named.startsWith(`${path}::`));
    if (path) problems.push(`Against the layers: ${folder} must not use ${path}: ${file}:${line}`);
  }
  return problems;
}
