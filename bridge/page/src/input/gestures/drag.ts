// Drags an element, with the pointer or by HTML drag and drop, and uploads files.

import type { UploadedFile } from "@wire/acting";
import { turn } from "../../core/turns";
import { controlOf } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { findOne } from "../../dom/find";
import { lineage } from "../../dom/tree";
import { elementAt, type Point, rectOf } from "../../dom/visibility";
import { fire } from "../events";
import { cancelPress, moveTo, pointerState, press, release, setPointerPosition } from "../pointer";
import { reach, requireEnabled } from "../reach";
import type { Step } from "../step";
import { fireInputAndChange } from "./fields";

const OFFSET = /^\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*$/;
/** Libraries start a drag only after some distance, and look for the drop target on later moves. */
const WAYPOINTS = [0.1, 0.3, 0.5, 0.7, 0.9, 1, 1];
const LEFT = 0;

export async function drag({ element, value }: Step): Promise<undefined> {
  const offset = OFFSET.exec(value ?? "");
  const dropTarget = offset ? undefined : findOne(value ?? "");
  requireEnabled(element);
  // Whatever would refuse the drop target does so before the button goes down.
  if (dropTarget) await reach(dropTarget);
  const from = await reach(element);
  const grabbed = await moveTo(from);
  const source = (await press(LEFT, 1)) && lineage(grabbed).find((at) => (at as HTMLElement).draggable);
  try {
    const to = dropTarget
      ? centreAfterScrolling(dropTarget)
      : { x: from.x + Number(offset?.[1]), y: from.y + Number(offset?.[2]) };
    const dataTransfer = new DataTransfer();
    if (source && (await fireDrag(source, "dragstart", dataTransfer))) {
      await cancelPress();
      await turn();
      setPointerPosition(to);
      await dropOn(elementAt(to) ?? document.body, dataTransfer);
      await fireDrag(source, "dragend", dataTransfer);
      return;
    }
    for (const share of WAYPOINTS) {
      await moveTo({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
      await turn();
    }
  } finally {
    await release(1);
  }
}

/** Makes no hit test, since what is being dragged may lie over the drop target. */
function centreAfterScrolling(dropTarget: Element): Point {
  dropTarget.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = rectOf(dropTarget);
  return { x: x + width / 2, y: y + height / 2 };
}

function fireDrag(target: Element, type: string, dataTransfer: DataTransfer): Promise<boolean> {
  return fire(target, "DragEvent", type, { ...pointerState(target), dataTransfer });
}

/** False if the target takes no drops, which it says by leaving `dragover` uncancelled. */
async function dropOn(target: Element, dataTransfer: DataTransfer): Promise<boolean> {
  await fireDrag(target, "dragenter", dataTransfer);
  const accepts = !(await fireDrag(target, "dragover", dataTransfer));
  await turn();
  await fireDrag(target, accepts ? "drop" : "dragleave", dataTransfer);
  return accepts;
}

function fileOf({ name, mime, base64 }: UploadedFile): File {
  return new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: mime });
}

/** A file input may be hidden, as most are behind a styled button. */
export async function upload({ element, files, force }: Step): Promise<undefined> {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(fileOf(file));
  const control = controlOf(element);
  const inner = (element.shadowRoot ?? element).querySelector("input[type=file]");
  const input = (control.matches("input[type=file]") ? control : inner) as HTMLInputElement | null;
  if (!input) {
    if (!force) setPointerPosition(await reach(element));
    if (await dropOn(element, dataTransfer)) return;
    throw new Error(`${describe(element)} is no file input and takes no dropped files. Name the input[type=file].`);
  }
  if (!force) requireEnabled(input);
  if (files.length > 1 && !input.multiple) throw new Error(`${describe(input)} takes one file. Name only one.`);
  input.files = dataTransfer.files;
  await fireInputAndChange(input);
}
