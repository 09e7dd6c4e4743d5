import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { hubUrl, type Options } from "./address.js";
import { tabwire } from "./webpack.js";

interface Turbopack {
  rules?: object;
}

interface WebpackConfig {
  plugins?: unknown[];
}

interface Settings {
  env?: Record<string, string | undefined>;
  instrumentationClientInject?: string[];
  webpack?: ((config: WebpackConfig, context: { isServer: boolean }) => WebpackConfig) | null;
  turbopack?: Turbopack;
  experimental?: { turbo?: Turbopack };
}

type Source<Config> = Config | Promise<Config> | ((phase: string, context: never) => Config | Promise<Config>);

/** Wraps a Next.js config, for webpack and Turbopack alike. Outside `next dev` the config is returned as it is. */
export function withTabwire<Config extends object>(source: Source<Config> = {} as Config, options?: Options) {
  return async (phase: string, context: unknown): Promise<Config> => {
    const config: Config & Settings = await (typeof source === "function" ? source(phase, context as never) : source);
    if (phase !== "phase-development-server") return config;
    const url = hubUrl(options);
    const { defaultConfig = {} } = (context ?? {}) as { defaultConfig?: Settings };
    if ("instrumentationClientInject" in defaultConfig) return { ...config, ...byInstrumentation(config, url) };
    return { ...config, ...(process.env.TURBOPACK ? byTurbopackRule(config, url) : byWebpackPlugin(config, url)) };
  };
}

/** From Next.js 16.3. */
function byInstrumentation({ env, instrumentationClientInject = [] }: Settings, url: string): Settings {
  return {
    env: { ...env, TABWIRE_HUB: url },
    instrumentationClientInject: ["tabwire/next/client", ...instrumentationClientInject],
  };
}

function byWebpackPlugin({ webpack }: Settings, url: string): Settings {
  return {
    webpack(given, context) {
      const config = webpack ? webpack(given, context) : given;
      if (!context.isServer) config.plugins = [...(config.plugins ?? []), tabwire({ url })];
      return config;
    },
  };
}

/** Next.js moved the option out of `experimental` in 15.3. */
function byTurbopackRule({ turbopack, experimental }: Settings, url: string): Settings {
  const loaders = [{ loader: fileURLToPath(new URL("next-loader.js", import.meta.url)), options: { url } }];
  const rule = { "**/next/dist/client/{app-next,next-dev}-turbopack.js": { loaders } };
  const withRule = (settings: Turbopack = {}): Turbopack => ({ ...settings, rules: { ...settings.rules, ...rule } });
  const [major = 0, minor = 0] = nextVersion();
  if (major > 15 || (major === 15 && minor >= 3)) return { turbopack: withRule(turbopack ?? experimental?.turbo) };
  return { experimental: { ...experimental, turbo: withRule(experimental?.turbo) } };
}

/** Of the Next.js that runs this process. */
function nextVersion(): number[] {
  const { version } = createRequire(realpathSync(process.argv[1] as string))("next/package.json");
  return version.split(".").map(Number);
}

export default withTabwire;
