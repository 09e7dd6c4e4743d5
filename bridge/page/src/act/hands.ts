// What the gestures borrow from this script, since they are bundled apart and share no state with it.

import { controlOf, nameOf } from "../dom/a11y";
import { findAll, findOne } from "../dom/find";
import { expectLink } from "./navigation";
import { cancelPress, glideTo, moveTo, pointerState, press, release } from "./pointer";
import { reach, requireEnabled, requireShown } from "./reach";
import { turn } from "./turns";

export const hands = {
  cancelPress,
  controlOf,
  expectLink,
  findAll,
  findOne,
  glideTo,
  moveTo,
  nameOf,
  pointerState,
  press,
  reach,
  release,
  requireEnabled,
  requireShown,
  turn,
};

export type Hands = typeof hands;
