import type { Inspector } from "../adapter";
import { ownersOf } from "./components";
import { watchWrites } from "./writes";

export const inspector: Inspector = { ownersOf, watchWrites };
