// Dependencies that nothing uses, in Cargo.toml and package.json files.
import { posix } from "node:path";
import { filesNamed, projectFiles, readText, readToml } from "./files.mjs";
import { crates } from "./rust.mjs";

/** @returns {string[]} */
export function checkDependencies() {
  // The frameworks in tests/apps load their packages by convention, not by name.
  const manifests = filesNamed("package.json").filter((file) => !file.startsWith("tests/apps/"));
  return [...crates.flatMap(unusedCrates), ...unusedWorkspaceCrates(), ...manifests.flatMap(unusedPackages)];
}

/** @param {(typeof crates)[number]} crate */
function unusedCrates({ manifestFile, listed, references, buildReferences, testReferences }) {
  /** @type {[import("./rust.mjs").Section, import("./rust.mjs").ResolvedReference[]][]} */
  const sections = [
    ["dependencies", references.filter((reference) => !reference.isTest)],
    ["dev-dependencies", [...references, ...testReferences]],
    ["build-dependencies", buildReferences],
  ];
  const problems = [];
  for (const [section, users] of sections) {
    const used = new Set(users.map((reference) => reference.target.external?.[0]));
    for (const name of listed(section)) {
      if (!used.has(name.replaceAll("-", "_"))) problems.push(`Unused: ${name}, in the ${section} of ${manifestFile}`);
    }
  }
  return problems;
}

function unusedWorkspaceCrates() {
  const used = crates.flatMap(({ listed }) => [
    ...listed("dependencies"),
    ...listed("dev-dependencies"),
    ...listed("build-dependencies"),
  ]);
  const unused = Object.keys(readToml("Cargo.toml").workspace.dependencies).filter((name) => !used.includes(name));
  return unused.map((name) => `Unused: ${name}, in the workspace.dependencies of Cargo.toml`);
}

/** @param {string} manifestFile */
function unusedPackages(manifestFile) {
  const folder = posix.dirname(manifestFile);
  const { dependencies, devDependencies } = JSON.parse(readText(manifestFile));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.length === 0) return [];

  const ownLock = posix.join(folder, "package-lock.json");
  const { packages } = JSON.parse(readText(projectFiles.includes(ownLock) ? ownLock : "package-lock.json"));
  const locked = (/** @type {string} */ name) => packages[`node_modules/${name}`] ?? {};
  const code = codeIn(folder);
  const scripts = codeIn("scripts");
  const used = names.filter((name) => {
    const programs = Object.keys(locked(name).bin ?? {});
    if (programs.some((program) => isNamedIn(code, program)) || scripts.includes(`node_modules/${name}/`)) return true;
    return isNamedIn(code, name.replace(/^@types\//, ""));
  });
  const peers = used.flatMap((name) => Object.keys(locked(name).peerDependencies ?? {}));
  const unused = names.filter((name) => !used.includes(name) && !peers.includes(name));
  return unused.map((name) => `Unused: ${name}, in ${manifestFile}`);
}

/**
 * The text of a package's source files. The root's packages serve the scripts.
 * @param {string} folder
 */
function codeIn(folder) {
  const prefix = folder === "." ? "scripts/" : `${folder}/`;
  const isCode = (/** @type {string} */ file) => /\.(m?js|jsx|tsx?|css|vue|svelte)$|tsconfig\.json$/.test(file);
  return projectFiles
    .filter((file) => file.startsWith(prefix) && isCode(file))
    .map(readText)
    .join("\n");
}

/**
 * Searches text, since tests also name packages in the apps that they write out and in paths.
 * @param {string} code
 * @param {string} name
 */
function isNamedIn(code, name) {
  return [`"${name}"`, `"${name}/`, `'${name}'`, `node_modules/${name}/`, `.bin/${name}"`].some((form) =>
    code.includes(form),
  );
}
