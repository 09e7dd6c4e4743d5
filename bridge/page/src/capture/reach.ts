// Whether a server answers this browser at all. The path is one that no app has to render.

import type { Reach } from "@wire/network";
import { nativeFetch } from "../core/native";

export function reach({ origin }: Reach): Promise<boolean> {
  const options = { method: "HEAD", mode: "no-cors", credentials: "omit", cache: "no-store" } as const;
  return nativeFetch(`${origin}/favicon.ico`, options).then(
    () => true,
    () => false,
  );
}
