// React 18 and 19.

import { stringify } from "../../core/native";
import { preview } from "../../values/preview";
import type { FrameworkAdapter } from "../adapter";
import { fiberOf, nameOfType } from "./fiber";
import { currentRenderers, elementSources, installHook, renderingFiber } from "./hook";

export const react: FrameworkAdapter = {
  install: installHook,
  // The hook hears of no renderer that loaded before the script.
  detect: (elements) => currentRenderers().length > 0 || elements.some(fiberOf),
  load: () => import("./inspector"),
  crashedComponent() {
    const fiber = renderingFiber();
    if (!fiber?.type || typeof fiber.type === "string") return undefined;
    return `${nameOfType(fiber.type)} ${stringify(preview(fiber.pendingProps))}`;
  },
  // React's warnings come from its own code, and are about that element.
  renderingStack: () => elementSources.get(renderingFiber()?.pendingProps as object)?.error.stack,
};
