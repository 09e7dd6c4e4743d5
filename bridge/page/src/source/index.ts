import type { Feature } from "../core/feature";
import { watchScripts } from "./scripts";

export const source: Feature = { install: watchScripts };
