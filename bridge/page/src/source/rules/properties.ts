// How CSS properties relate: shorthands, logical counterparts and inheritance.

const INHERITED =
  /^(--|color$|font|line-height|letter-spacing|word-|white-space|text-(align|indent|transform|shadow|wrap|rendering)|visibility|cursor|pointer-events|direction|list-style|overflow-wrap|hyphens|tab-size|caret-color|accent-color|color-scheme|writing-mode|quotes|border-(collapse|spacing)|fill|stroke)/;

let expansions: Map<string, string[]> | undefined;

export function isInherited(longhand: string): boolean {
  return INHERITED.test(longhand);
}

/** The browser's own expansion. Nothing for a name that it does not know. */
export function longhandsOf(property: string): string[] {
  const { style } = document.createElement("div");
  style.setProperty(property, "initial");
  return [...style];
}

/** A longhand with its logical or physical counterpart, in horizontal writing. */
export function equivalentsOf(longhand: string, direction: string): string[] {
  const [left, right] = direction === "rtl" ? ["end", "start"] : ["start", "end"];
  const sides = { top: "block-start", bottom: "block-end", left: `inline-${left}`, right: `inline-${right}` };
  const pairs = [
    ["overflow-x", "overflow-inline"],
    ["overflow-y", "overflow-block"],
    ...["", "min-", "max-"].flatMap((limit) => [
      [`${limit}width`, `${limit}inline-size`],
      [`${limit}height`, `${limit}block-size`],
    ]),
    ...Object.entries(sides).flatMap(([side, logical]) => [
      [side, `inset-${logical}`],
      ...["margin-*", "padding-*", "border-*-width", "border-*-style", "border-*-color"].map((family) =>
        [side, logical].map((name) => family.replace("*", name)),
      ),
    ]),
  ];
  return [
    ...(pairs.find((pair) => pair.includes(longhand)) ?? [longhand]),
    ...(longhand.startsWith("--") ? [] : ["all"]),
  ];
}

/** Every name by which a stylesheet can set one of these longhands. */
export function settersOf(longhands: string[]): string[] {
  if (!expansions) {
    expansions = new Map();
    for (const key in document.createElement("div").style) {
      const name = key.replace(/^webkit/, "Webkit").replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
      expansions.set(name, longhandsOf(name));
    }
  }
  const shorthands = [...expansions].filter(([, parts]) => parts.some((part) => longhands.includes(part)));
  return [...new Set([...longhands, ...shorthands.map(([name]) => name)])];
}
