// Draws every icon in this folder: a wire that rises into the outline of a browser tab.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tauri } from "../scripts/lib/tauri.mjs";

const here = import.meta.dirname;
const scratch = mkdtempSync(join(tmpdir(), "tabwire-icons-"));

const TAB = "M2.5 23h.5q3 0 3-3v-7q0-4 4-4h12q4 0 4 4v7q0 3 3 3h.5";

/** Each state differs in what the tab holds as well as in colour. */
const STATES = {
  idle: { tile: "#66707c", ink: "#fff", sign: "" },
  connected: {
    tile: "#0b9484",
    ink: "#fff",
    sign: '<circle cx="11.9" cy="16.6" r="2.4" stroke="none"/><path d="M17.2 16.6h4"/>',
  },
  attention: {
    tile: "#fbb024",
    ink: "#2a1a00",
    sign: '<path d="M16 13.6v4.2"/><circle cx="16" cy="22.4" r="1.7" stroke="none"/>',
  },
};

/** @param {string} viewBox @param {string} content */
const svg = (viewBox, content) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${viewBox}"><title>Tabwire</title>${content}</svg>\n`;

/** @param {string} ink @param {string} sign @param {number} width */
const glyph = (ink, sign, width) =>
  `<g fill="${ink}" stroke="${ink}" stroke-width="${width}" stroke-linecap="round"><path d="${TAB}" fill="none"/>${sign}</g>`;

/** @param {string} viewBox */
const appIcon = (viewBox) =>
  svg(
    viewBox,
    '<linearGradient id="tile" x2="0" y2="1"><stop stop-color="#14b8a0"/><stop offset="1" stop-color="#086b66"/></linearGradient>' +
      '<rect width="32" height="32" rx="7.2" fill="url(#tile)"/><path d="M0 21.6h5.2m21.6 0H32" stroke="#fff" stroke-width="2"/>' +
      `<g transform="translate(3.2 3.2) scale(.8)">${glyph("#fff", STATES.connected.sign, 2.5)}</g>`,
  );

/**
 * @param {string} drawing
 * @param {Record<string, string>} wanted the name to keep each rendered file under
 * @param {string[]} options for `tauri icon`
 */
function render(drawing, wanted, ...options) {
  const source = join(scratch, "source.svg");
  writeFileSync(source, drawing);
  tauri("icon", source, "--output", scratch, ...options);
  for (const [rendered, name] of Object.entries(wanted)) copyFileSync(join(scratch, rendered), join(here, name));
}

const full = appIcon("0 0 32 32");
writeFileSync(join(here, "app.svg"), full);
render(full, { "32x32.png": "32x32.png", "128x128.png": "128x128.png", "icon.ico": "app.ico" });
// macOS expects a margin around the tile.
render(appIcon("-3.9 -3.9 39.8 39.8"), { "icon.icns": "app.icns" });

for (const folder of ["tray", "menu-bar"]) mkdirSync(join(here, folder), { recursive: true });
for (const [state, { tile, ink, sign }] of Object.entries(STATES)) {
  // On its own tile, a tray icon shows on light and dark panels alike. macOS tints a bare shape itself.
  const tiled = `<rect width="32" height="32" rx="7" fill="${tile}"/>${glyph(ink, sign, 2.6)}`;
  render(svg("-1 -1 34 34", tiled), { "64x64.png": `tray/${state}.png` }, "--png", "64");
  render(svg("1 1 30 30", glyph("#000", sign, 2.4)), { "36x36.png": `menu-bar/${state}.png` }, "--png", "36");
}
rmSync(scratch, { recursive: true });
