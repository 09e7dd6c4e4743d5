// Next.js runs this before the app's own code. Only `next dev` defines the variable.
import { load } from "./loader.js";

if (process.env.TABWIRE_HUB) load(globalThis, process.env.TABWIRE_HUB);
