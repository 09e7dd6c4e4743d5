// What the lazily loaded gestures are handed, since they are bundled apart and share no state with this script.

import { nameOf } from "../dom/a11y";
import { findAll, findOne } from "../dom/find";
import { fire } from "./events";
import { contentOf, enterField, fieldOf, insertText, pickOption, reading, selectInEditor } from "./fields";
import { announceChange, parseKey, pressKey } from "./keyboard";
import { cancelPress, glideTo, moveTo, pointerState, press, release } from "./pointer";
import { controlOf, reach, requireEnabled } from "./reach";
import { turn } from "./turns";

export const hands = {
  announceChange,
  cancelPress,
  contentOf,
  controlOf,
  enterField,
  fieldOf,
  findAll,
  findOne,
  fire,
  glideTo,
  insertText,
  moveTo,
  nameOf,
  parseKey,
  pickOption,
  pointerState,
  press,
  pressKey,
  reach,
  reading,
  release,
  requireEnabled,
  selectInEditor,
  turn,
};

export type Hands = typeof hands;
