// Every step but a click, each under its name.

export { check } from "./check";
export { drag, upload } from "./drag";
export { fill } from "./fields";
export { endHoverUnlessOver, hover, moveHover } from "./hover";
export { press } from "./keyboard";
export { scroll } from "./scroll";
export { select } from "./select";
export { type } from "./type";
