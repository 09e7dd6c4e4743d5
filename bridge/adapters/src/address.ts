// Where the hub is.

export interface Options {
  /** The hub's URL. The default comes from the environment, and is almost always right. */
  url?: string;
}

const DEFAULT_PORT = "8765";

/** The hub's HTTP URL, with no trailing slash. An option beats a URL variable, which beats a port variable. */
export function hubUrl({ url }: Options = {}): string {
  const given = url ? { name: "The url option", value: url } : variable("URL");
  if (given) {
    const parsed = URL.parse(given.value.replace(/^ws/i, "http"));
    if (parsed && /^https?:$/.test(parsed.protocol)) return parsed.origin + parsed.pathname.replace(/\/+$/, "");
    throw mistake(given, `a URL such as http://127.0.0.1:${DEFAULT_PORT}`);
  }
  const port = variable("PORT");
  if (port && !(/^\d+$/.test(port.value) && Number(port.value) >= 1 && Number(port.value) <= 65535))
    throw mistake(port, "a number from 1 to 65535");
  return `http://127.0.0.1:${port?.value ?? DEFAULT_PORT}`;
}

interface Setting {
  name: string;
  value: string;
}

function variable(key: string): Setting | undefined {
  const names = [`TABWIRE_${key}`, `FEEDTHROUGH_${key}`];
  return names.map((name) => ({ name, value: process.env[name]?.trim() ?? "" })).find(({ value }) => value);
}

function mistake({ name, value }: Setting, wanted: string): Error {
  return new Error(`Tabwire: ${name} is ${JSON.stringify(value)}; set it to ${wanted}, or leave it unset.`);
}
