// Every step but a click, each under its name.

export { check, select } from "../gestures/choose";
export { drag, upload } from "../gestures/drag";
export { fill } from "../gestures/fields";
export { borrow } from "../gestures/hands";
export { endHoverUnlessOver, hover, moveHover } from "../gestures/hover";
export { press } from "../gestures/keyboard";
export { scroll } from "../gestures/scroll";
export { type } from "../gestures/type";
