import { hubUrl, type Options } from "./address.js";
import { loaderSource } from "./loader.js";

interface Compiler {
  options: { mode?: string };
  webpack: {
    BannerPlugin: new (options: {
      banner: string;
      raw: boolean;
      entryOnly: boolean;
      test: RegExp;
    }) => { apply(compiler: never): void };
  };
}

/** The webpack 5 plugin. It acts in development mode only. */
export function tabwire(options?: Options) {
  return {
    apply(compiler: Compiler): void {
      if (compiler.options.mode !== "development") return;
      const banner = { banner: loaderSource(hubUrl(options)), raw: true, entryOnly: true, test: /\.[cm]?js($|\?)/ };
      new compiler.webpack.BannerPlugin(banner).apply(compiler as never);
    },
  };
}

export default tabwire;
