// The workspace's crates, and where each path in their code leads.
import { posix } from "node:path";
import { filesNamed, projectFiles, readToml } from "./files.mjs";
import { readModules } from "./rust-modules.mjs";

/** @typedef {import("./rust-modules.mjs").Module} Module */

/**
 * A path leads to the module that defines it, or else out of the crate.
 * @typedef {{ module: Module, external?: undefined } | { module?: undefined, external: string[] }} Target
 */

/** @typedef {import("./rust-modules.mjs").Reference & { from: Module, target: Target }} ResolvedReference */

/** @typedef {"dependencies" | "dev-dependencies" | "build-dependencies"} Section */

export const crates = filesNamed("Cargo.toml")
  .filter((file) => readToml(file).package)
  .map(readCrate);

/** @param {string} manifestFile */
function readCrate(manifestFile) {
  const manifest = readToml(manifestFile);
  const folder = posix.dirname(manifestFile);
  /** @param {RegExp} pattern */
  const referencesFrom = (pattern) =>
    projectFiles
      .filter((file) => pattern.test(posix.relative(folder, file)))
      .flatMap(readModules)
      .flatMap(resolveReferences);
  return {
    /** @type {string} */
    name: manifest.package.name,
    manifestFile,
    references: referencesFrom(/^src\/(lib|main)\.rs$/),
    buildReferences: referencesFrom(/^build\.rs$/),
    testReferences: referencesFrom(/^(tests|examples|benches)\/[^/]+\.rs$/),
    /**
     * @param {Section} section
     * @returns {string[]} the crates listed there, for any platform
     */
    listed: (section) =>
      [manifest, ...Object.values(manifest.target ?? {})].flatMap((table) => Object.keys(table[section] ?? {})),
  };
}

/**
 * @param {Module} from
 * @returns {ResolvedReference[]}
 */
function resolveReferences(from) {
  return from.references.map((reference) => ({ ...reference, from, target: resolve(from, reference.path, new Set()) }));
}

/**
 * Follows a path through re-exports.
 * @param {Module} module Where the path is written
 * @param {string[]} path
 * @param {Set<string[]>} followed The `use` paths on the way here. Without it, `use a::a` would never end
 * @returns {Target}
 */
function resolve(module, path, followed) {
  return lookUp(module, path, followed) ?? { external: path };
}

/**
 * @param {Module} module
 * @param {string[]} path
 * @param {Set<string[]>} followed
 * @returns {Target | undefined} nothing when the module has no such name
 */
function lookUp(module, path, followed) {
  if (path.length === 0) return { module };
  const [name, ...rest] = path;
  const inner = name === "self" ? module : (relative(module, name) ?? module.children.get(name));
  // An item that a macro defines is not seen, and counts as the named module's own.
  if (inner) return lookUp(inner, rest, followed) ?? { module: inner };
  if (module.items.has(name)) return { module };

  const alias = module.aliases.get(name);
  if (alias && !followed.has(alias)) return resolve(module, [...alias, ...rest], new Set(followed).add(alias));
  for (const glob of module.globs) {
    if (followed.has(glob)) continue;
    const further = new Set(followed).add(glob);
    const source = resolve(module, glob, further).module;
    const target = source && lookUp(source, path, further);
    if (target) return target;
  }
  return undefined;
}

/**
 * @param {Module} module
 * @param {string} keyword
 * @returns {Module | undefined}
 */
function relative(module, keyword) {
  if (keyword === "super") return module.parent;
  if (keyword === "crate") return module.parent ? relative(module.parent, keyword) : module;
  return undefined;
}
