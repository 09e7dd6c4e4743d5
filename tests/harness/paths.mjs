import { join, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../..");
export const targetFolder = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target");

const name = process.platform === "win32" ? "tabwire.exe" : "tabwire";
export const binary = resolve(repository, process.env.TABWIRE_BINARY ?? join(targetFolder, "debug", name));
