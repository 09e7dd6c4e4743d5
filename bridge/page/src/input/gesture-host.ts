// What the gestures use of this script, since they are bundled apart and share no state with it.

import { turn } from "../core/turns";
import { controlOf, nameOf } from "../dom/a11y";
import { findAll, findOne } from "../dom/find";
import { expectLink } from "../effects/navigation";
import { cancelPress, moveTo, pointerState, press, release, setPointerPosition } from "./pointer";
import { reach, requireEnabled, requireShown } from "./reach";

export const host = {
  cancelPress,
  controlOf,
  expectLink,
  findAll,
  findOne,
  setPointerPosition,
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

export type GestureHost = typeof host;
