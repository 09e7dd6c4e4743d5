// Hot updates and build errors, read from the dev server's own socket.

import { now, parse } from "../core/native";
import { emit } from "../core/outbox";
import { after } from "../core/wrap";
import { clip } from "../dom/text";
import { noteScripts } from "./scripts";

const MAX_ERRORS = 3;

// biome-ignore lint/suspicious/noExplicitAny: each dev server has messages of its own, in several versions
type Message = any;
type Reader = (message: Message) => void;

let lastErrors = "";
const watchedRuntimes = new Set<string>();

/** A dev server's hot updates are no part of the app. */
export function isDevServerSocket(url: string, protocols: unknown): boolean {
  return /vite-(hmr|ping)|\/_next\/[\w-]*hmr/.test(`${url} ${protocols}`);
}

/** The listener for a socket's messages, if it may be a dev server's. */
export function hotListener(url: string, protocols: unknown): ((data: unknown) => void) | undefined {
  const path = new URL(url).pathname;
  const read =
    String(protocols) === "vite-hmr"
      ? readVite
      : /\/_next\/(webpack-)?hmr$/.test(path)
        ? readNext
        : /\/(ng-cli-)?ws$/.test(path) && webpackReader();
  return read ? (data) => typeof data === "string" && data[0] === "{" && read(parse(data)) : undefined;
}

function updated(files: string[], reload = false): void {
  lastErrors = "";
  const names = [...new Set(files.filter(Boolean))].slice(0, 20);
  emit({ type: "build", kind: "update", files: names, reload });
}

/** Dev servers repeat their errors. */
function failed(errors: { message: string; file?: string; line?: number }[]): void {
  const all = errors.map(({ message }) => message).join();
  if (all === lastErrors) return;
  lastErrors = all;
  for (const { message, file, line } of errors.slice(0, MAX_ERRORS)) {
    emit({ type: "build", kind: "error", message: clip(message, 4000), file, line });
  }
}

function readVite({ type, updates, err, triggeredBy, path }: Message): void {
  if (type === "update") updated(updates.map((update: Message) => update.acceptedPath.replace(/^\/@fs|^\//, "")));
  else if (type === "full-reload") updated([triggeredBy ?? path?.replace("*", "")], true);
  else if (type === "error") failed([{ message: err.message, file: err.loc?.file ?? err.id, line: err.loc?.line }]);
}

function webpackErrors(errors: Message[]): void {
  const lineOf = ({ loc }: Message): number | undefined => Number.parseInt(loc, 10) || undefined;
  failed(errors.map((error) => ({ message: error.message ?? error, file: error.moduleName, line: lineOf(error) })));
}

/** Its socket's path is a common one, so it is known by its first message. */
function webpackReader(): Reader {
  let recognised = false;
  let edited = false;
  return ({ type, data }) => {
    recognised ||= type === "hot" || type === "liveReload";
    if (!recognised) return;
    watchWebpackUpdates();
    if (type === "invalid") edited = true;
    else if (type === "errors") webpackErrors(data);
    else if (edited && /^(ok|warnings)$/.test(type)) updated([]);
    if (/^(ok|still-ok|warnings|errors)$/.test(type)) edited = false;
  };
}

function readNext({ action, type = action, data, errors, updatedModules }: Message): void {
  if (errors?.length) webpackErrors(errors);
  else if (type === "turbopack-message") readTurbopack([data].flat());
  else if (type === "serverComponentChanges") updated([]);
  else if (type === "building" || type === "sync") watchWebpackUpdates();
  else if (type === "built" && (updatedModules?.length || lastErrors)) updated(updatedModules ?? []);
}

/** Webpack's sockets name no files. Each hot-update script hands its modules to a global of the bundle's runtime. */
function watchWebpackUpdates(): void {
  for (const name of Object.keys(window)) {
    if (!name.startsWith("webpackHotUpdate") || watchedRuntimes.has(name)) continue;
    watchedRuntimes.add(name);
    after(window as unknown as Record<string, unknown>, name, (_, [, modules]) => {
      // An id is like "(layer)/./loader.js!./app/page.jsx?query".
      const paths = Object.keys(modules as object).map((id) =>
        id.replace(/^.*!|^\(.*?\)\//, "").replace(/^\.\/|\?.*/g, ""),
      );
      const files = paths.filter((path) => !path.includes("node_modules"));
      if (files.length > 0) updated(files);
    });
  }
}

function readTurbopack(updates: Message[]): void {
  const files: string[] = [];
  for (const { instruction } of updates) {
    // A stylesheet's update names only its chunk.
    if (instruction?.chunks) files.push("");
    for (const { entries } of instruction?.merged ?? []) {
      for (const [id, { url, map, code }] of Object.entries<Message>(entries ?? {})) {
        if (id.includes("node_modules")) continue;
        files.push(id.replace(/ [[(].*/, ""));
        // The name that Turbopack gives the code as it evaluates it.
        noteScripts([
          {
            url: encodeURI(`${location.origin}/_next/${url}`),
            at: now(),
            isDocument: false,
            replacedByEdits: false,
            map,
            code,
          },
        ]);
      }
    }
  }
  if (files.length > 0) updated(files);
}
