// Rewrites `node.parentElement` to `unshadowed(node).parentElement`, for each name that a form or a document can shadow.
// Done to the bundled code, it also covers the libraries, and no walk of the DOM can forget it.
// It does not reach computed names, or patterns in parameters and loops: write `node.name` for what may be a form.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";
import { transformSync } from "esbuild";
import { unshadowed } from "./unshadowed.mjs";

/** Longer than any minified name. */
const GUARD = "$dom";
const DECLARATION = transformSync(`const ${GUARD}=${unshadowed}`, { minify: true }).code;

export const SHADOWABLE = new Set(
  readFileSync(join(import.meta.dirname, "shadowable.txt"), "utf8")
    .replace(/#.*/g, "")
    .trim()
    .split(/\s+/),
);

/** @typedef {any} Node */

/** @param {string} code An ES module. */
export function guardReads(code) {
  /** @type {{ at: number, text: string }[]} */
  const insertions = [];
  /** @type {(node: Node, after?: string) => void} */
  const guard = (node, after = "") => {
    // A space parts it from a keyword, as in `return[]`.
    const space = /[\w$]/.test(code.charAt(node.start - 1)) ? " " : "";
    insertions.push({ at: node.start, text: `${space}${GUARD}(` }, { at: node.end, text: `)${after}` });
  };
  /** What is written to, or constructed, is left alone. */
  const skipped = new Set();

  /** @param {Node} node */
  const visit = (node) => {
    for (const target of targetsOf(node)) skipped.add(target);
    if (node.type === "MemberExpression" && isShadowableRead(node) && !skipped.has(node)) {
      // The call would end an optional chain, so the chain starts again after it.
      guard(node.object, !node.optional && isInOptionalChain(node.object) ? "?" : "");
    } else if (node.type === "VariableDeclarator" && node.init && hasShadowableKey(node.id)) guard(node.init);
    for (const key in node) {
      const child = node[key];
      if (Array.isArray(child)) for (const item of child) item && visit(item);
      else if (child?.type) visit(child);
    }
  };
  visit(parse(code, { ecmaVersion: "latest", sourceType: "module", preserveParens: true }));

  let guarded = DECLARATION;
  let copied = 0;
  for (const { at, text } of insertions.sort((a, b) => a.at - b.at)) {
    guarded += code.slice(copied, at) + text;
    copied = at;
  }
  return guarded + code.slice(copied);
}

/** @param {Node} member */
function isShadowableRead({ computed, object, property }) {
  const isOwnObject = object.type === "Super" || object.type === "ThisExpression";
  return !computed && !isOwnObject && property.type === "Identifier" && SHADOWABLE.has(property.name);
}

/** @param {Node} pattern */
function hasShadowableKey({ type, properties }) {
  return type === "ObjectPattern" && properties.some((/** @type {Node} */ { key }) => SHADOWABLE.has(key?.name));
}

/** @param {Node} node */
function isInOptionalChain(node) {
  for (let link = node; link; link = link.object ?? (link.type === "CallExpression" && link.callee)) {
    if (link.optional) return true;
  }
  return false;
}

/** @param {Node} node */
function targetsOf(node) {
  if (node.type === "AssignmentExpression") return [node.left];
  if (node.type === "UpdateExpression" || node.operator === "delete") return [node.argument];
  const path = [];
  for (let step = node.type === "NewExpression" && node.callee; step; step = step.object) path.push(step);
  return path;
}
