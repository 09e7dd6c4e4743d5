// Reads a Rust crate's modules: what each defines, what it imports, and the paths that its code names.
import { createRequire } from "node:module";
import { posix } from "node:path";
import { Language, Parser } from "web-tree-sitter";
import { projectFiles, readText } from "./files.mjs";

/** @typedef {import("web-tree-sitter").Node} SyntaxNode */

/**
 * @typedef {object} Module
 * @property {Module | undefined} parent
 * @property {string[]} location Its place in the import graph. An inline module shares that of its file
 * @property {Map<string, Module>} children
 * @property {Set<string>} items The names that it defines
 * @property {Map<string, string[]>} aliases The path behind each name that a `use` brings in
 * @property {string[][]} globs The paths of its `use path::*`
 * @property {Reference[]} references
 */

/** @typedef {{ path: string[], file: string, line: number, isTest: boolean }} Reference */

/**
 * @typedef {object} Scope
 * @property {Module} module
 * @property {string} file
 * @property {string} folder Where the files of the module's children are
 * @property {boolean} isTest
 */

await Parser.init();
const grammar = createRequire(import.meta.url).resolve("tree-sitter-rust/tree-sitter-rust.wasm");
const parser = new Parser().setLanguage(await Language.load(grammar));

const PATH_SEGMENTS = new Set(["identifier", "type_identifier", "primitive_type", "crate", "super", "self"]);

/**
 * @param {string} file A crate's root, such as its lib.rs
 * @returns {Module[]} all of the crate's modules
 */
export function readModules(file) {
  const root = newModule(undefined, file.split("/"));
  readFile({ module: root, file, folder: posix.dirname(file), isTest: false });
  const modules = [root];
  for (const module of modules) modules.push(...module.children.values());
  return modules;
}

/**
 * @param {Module | undefined} parent
 * @param {string[]} location
 * @returns {Module}
 */
function newModule(parent, location) {
  return { parent, location, children: new Map(), items: new Set(), aliases: new Map(), globs: [], references: [] };
}

/** @param {Scope} scope */
function readFile(scope) {
  const tree = parser.parse(readText(scope.file));
  if (!tree) throw new Error(`${scope.file} cannot be parsed`);
  readChildren(tree.rootNode, scope, true);
  tree.delete();
}

/**
 * Reads paths token by token, since the grammar leaves the arguments of macros and attributes unparsed.
 * @param {SyntaxNode} parent
 * @param {Scope} outer
 * @param {boolean} isModuleBody
 */
function readChildren(parent, outer, isModuleBody = false) {
  const nodes = parent.children;
  let attributes = "";
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (node.type.endsWith("comment")) continue;
    if (node.type === "attribute_item") attributes += node.text;
    const scope = /#\[(cfg|cfg_attr)\((all\()?test\b/.test(attributes) ? { ...outer, isTest: true } : outer;

    if (node.type === "mod_item") readModule(node, attributes, scope);
    else if (node.type === "use_declaration") readUse(field(node, "argument"), [], scope);
    else if (node.type === "visibility_modifier") continue;
    else if (node.type.startsWith("scoped_") && !node.text.includes("<")) addReference(segmentsOf(node), node, scope);
    else if (PATH_SEGMENTS.has(node.type) && nodes[index + 1]?.type === "::") {
      const path = [node.text];
      for (; nodes[index + 1]?.type === "::" && PATH_SEGMENTS.has(nodes[index + 2]?.type); index += 2) {
        path.push(nodes[index + 2].text);
      }
      addReference(path, node, scope);
    } else if (node.childCount > 0) {
      const name = isModuleBody && node.childForFieldName("name");
      if (name) scope.module.items.add(name.text);
      readChildren(node, scope);
    }
    if (node.type !== "attribute_item") attributes = "";
  }
}

/**
 * @param {SyntaxNode} node
 * @param {string} attributes
 * @param {Scope} scope
 */
function readModule(node, attributes, scope) {
  const name = field(node, "name").text;
  const folder = `${scope.folder}/${name}`;
  const body = node.childForFieldName("body");
  // A module with a version for each platform is read as the sum of them.
  const module = scope.module.children.get(name) ?? newModule(scope.module, scope.module.location);
  scope.module.children.set(name, module);
  if (body) return readChildren(body, { ...scope, module, folder }, true);

  module.location = [...folder.split("/"), "mod.rs"];
  const chosen = [...attributes.matchAll(/path = "(.+?)"/g)].map((match) => posix.join(scope.file, "..", match[1]));
  const files = [...chosen, `${folder}.rs`, `${folder}/mod.rs`].filter((file) => projectFiles.includes(file));
  if (files.length === 0) throw new Error(`${scope.file} declares the module ${name}, which has no file`);
  for (const file of files) readFile({ ...scope, module, file, folder });
}

/**
 * @param {SyntaxNode} node One branch of a `use`
 * @param {string[]} prefix
 * @param {Scope} scope
 */
function readUse(node, prefix, scope) {
  if (node.type.endsWith("comment")) return;
  if (node.type === "use_list") {
    for (const branch of node.namedChildren) readUse(branch, prefix, scope);
    return;
  }
  const path = [...prefix, ...segmentsOf(node.type === "scoped_identifier" ? node : pathIn(node))];
  if (node.type === "scoped_use_list") return readUse(field(node, "list"), path, scope);

  if (path.length > 1 && path.at(-1) === "self") path.pop();
  if (node.type === "use_wildcard") scope.module.globs.push(path);
  else scope.module.aliases.set(node.childForFieldName("alias")?.text ?? path[path.length - 1], path);
  addReference(path, node, scope);
}

/** @param {SyntaxNode} branch */
function pathIn(branch) {
  return branch.childForFieldName("path") ?? branch;
}

/** @param {SyntaxNode} node */
function segmentsOf(node) {
  return [...(node.text.match(/\w+/g) ?? [])];
}

/**
 * @param {string[]} path
 * @param {SyntaxNode} node
 * @param {Scope} scope
 */
function addReference(path, node, { module, file, isTest }) {
  module.references.push({ path, file, line: node.startPosition.row + 1, isTest });
}

/**
 * @param {SyntaxNode} node
 * @param {string} name
 */
function field(node, name) {
  const child = node.childForFieldName(name);
  if (!child) throw new Error(`No ${name} in: ${node.text}`);
  return child;
}
