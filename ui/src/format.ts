export const count = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const folderName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** `ts` is in milliseconds since 1970. */
export function clockTime(ts: number): string {
  return new Date(ts).toTimeString().slice(0, "00:00:00".length);
}

export const duration = (milliseconds: number) =>
  milliseconds < 1000 ? `${Math.max(milliseconds, 1)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
