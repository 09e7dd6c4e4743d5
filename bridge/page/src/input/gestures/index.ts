// Every step but a click, each under its name.

export { check, select } from "./choose";
export { drag, upload } from "./drag";
export { fill } from "./fields";
export { endHoverUnlessOver, hover, moveHover } from "./hover";
export { press } from "./keyboard";
export { scroll } from "./scroll";
export { type } from "./type";
