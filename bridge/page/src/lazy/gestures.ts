// The steps that most sessions never take.

export { check, select } from "../gestures/choose";
export { drag, upload } from "../gestures/drag";
export { endHoverUnlessOver, moveHover, startHover } from "../gestures/hover-css";
export { scroll } from "../gestures/scroll";
export { type } from "../gestures/type";
