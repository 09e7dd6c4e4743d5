// Every step but a click, each under its name.

export { check, select } from "../input/gestures/choose";
export { drag, upload } from "../input/gestures/drag";
export { fill } from "../input/gestures/fields";
export { setHost } from "../input/gestures/host";
export { endHoverUnlessOver, hover, moveHover } from "../input/gestures/hover";
export { press } from "../input/gestures/keyboard";
export { scroll } from "../input/gestures/scroll";
export { type } from "../input/gestures/type";
