import { hubUrl, type Options } from "./address.js";

interface Settings {
  env?: Record<string, string | undefined>;
  instrumentationClientInject?: string[];
}

type Source<Config> = Config | Promise<Config> | ((phase: string, context: never) => Config | Promise<Config>);

/** Wraps a Next.js config, for webpack and Turbopack alike. Outside `next dev` the config is returned as it is. */
export function withTabwire<Config extends object>(source: Source<Config> = {} as Config, options?: Options) {
  return async (phase: string, context: unknown): Promise<Config> => {
    const config: Config & Settings = await (typeof source === "function" ? source(phase, context as never) : source);
    if (phase !== "phase-development-server") return config;
    return {
      ...config,
      env: { ...config.env, TABWIRE_HUB: hubUrl(options) },
      instrumentationClientInject: ["tabwire/next/client", ...(config.instrumentationClientInject ?? [])],
    };
  };
}

export default withTabwire;
