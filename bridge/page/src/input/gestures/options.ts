// Which of a list's options a value names.

import { clip, collapse } from "../../dom/text";

const OPTIONS_SHOWN = 10;

/** The option with this exact name, else the same in another case. */
export function exactOption<Option>(
  options: Option[],
  nameOf: (option: Option) => string,
  wanted: string,
): Option | undefined {
  const names = options.map((option) => collapse(nameOf(option)));
  const lower = collapse(wanted).toLowerCase();
  return options[names.indexOf(collapse(wanted))] ?? options[names.findIndex((name) => name.toLowerCase() === lower)];
}

/** As `exactOption`, else the only one whose name contains the value. */
export function pickOption<Option>(options: Option[], nameOf: (option: Option) => string, wanted: string): Option {
  const names = options.map((option) => collapse(nameOf(option)));
  const lower = collapse(wanted).toLowerCase();
  const partial = options.filter((_, index) => lower && names[index]?.toLowerCase().includes(lower));
  const option = exactOption(options, nameOf, wanted) ?? (partial.length === 1 ? partial[0] : undefined);
  if (option) return option;
  const shown = names.slice(0, OPTIONS_SHOWN).map((name) => JSON.stringify(clip(name, 40)));
  const rest = names.length > OPTIONS_SHOWN ? ` and ${names.length - OPTIONS_SHOWN} more` : "";
  const choice = names.length > 0 ? `Choose from ${shown.join(", ")}${rest}.` : "There are none to choose from.";
  throw new Error(`No one option matches ${JSON.stringify(clip(wanted, 80))}. ${choice}`);
}
