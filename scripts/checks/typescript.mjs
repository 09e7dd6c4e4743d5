// Reads the imports of TypeScript and JavaScript files.
import { posix } from "node:path";
import { parseSync, Visitor } from "oxc-parser";
import { projectFiles, readText } from "./files.mjs";

/** Generated types, and the apps that tests run, follow no layers. */
const EXEMPT_FOLDERS = ["bridge/protocol/ts/", "tests/apps/"];

/** @returns {import("./graph.mjs").Import[]} those between the project's own files, type imports included */
export function typescriptImports() {
  const sources = projectFiles.filter(
    (file) => /\.(tsx?|mjs)$/.test(file) && !EXEMPT_FOLDERS.some((folder) => file.startsWith(folder)),
  );
  const imports = [];
  for (const file of sources) {
    for (const { specifier, line } of specifiersIn(file)) {
      if (!specifier.startsWith(".")) continue;
      const base = posix.join(posix.dirname(file), specifier).replace(/\.js$/, "");
      const candidates = ["", ".ts", ".tsx", "/index.ts", "/index.tsx"].map((ending) => base + ending);
      const target = candidates.find((candidate) => sources.includes(candidate));
      if (target)
        imports.push({ from: file.split("/"), to: target.split("/"), source: `${file}:${line} ${specifier}` });
    }
  }
  return imports;
}

/** @param {string} file */
function specifiersIn(file) {
  const text = readText(file);
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`${file} cannot be parsed: ${errors[0].message}`);

  /** @type {{ specifier: string, line: number }[]} */
  const found = [];
  /** @param {{ source: import("oxc-parser").Expression | null }} node */
  const note = ({ source }) => {
    if (source?.type !== "Literal") return;
    found.push({ specifier: String(source.value), line: text.slice(0, source.start).split("\n").length });
  };
  new Visitor({
    ImportDeclaration: note,
    ExportNamedDeclaration: note,
    ExportAllDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
  }).visit(program);
  return found;
}
