// Drags an element, with the pointer or by HTML drag and drop, and uploads files.

import type { UploadedFile } from "@wire/acting";
import { delay, nextFrame } from "../../core/turns";
import { controlOf } from "../../dom/a11y";
import { describe } from "../../dom/describe";
import { findOne } from "../../dom/find";
import { lineage } from "../../dom/tree";
import { elementAt, type Point, rectOf } from "../../dom/visibility";
import { requireEnabled } from "../actionability";
import { fire } from "../events";
import { cancelPress, LEFT, moveTo, pointerState, press, release, setPointerPosition } from "../pointer";
import { reach } from "../reach";
import type { Step } from "../step";
import { fireInputAndChange } from "./fields";
import { animationsEnded, workEnded } from "./waits";

const OFFSET = /^\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*$/;
/** Libraries start a drag only after some distance, and look for the drop target on later moves. */
const WAYPOINTS = [0.1, 0.3, 0.5, 0.7, 0.9, 1, 1];
const LIFT_DISTANCE = 12;
const LONGEST_HOLD_MS = 600;
const REST_BEFORE_DROP_MS = 120;

export async function drag(step: Step): Promise<undefined> {
  const { element, value, work } = step;
  const offset = OFFSET.exec(value ?? "");
  const dropTarget = offset ? undefined : findOne(value ?? "");
  requireEnabled(element);
  await animationsEnded(element);
  // Whatever would refuse the drop target does so before the button goes down.
  if (dropTarget) await reach(dropTarget);
  const from = await reach(element);
  const destination = (): Point =>
    dropTarget
      ? centreAfterScrolling(dropTarget, from)
      : { x: from.x + Number(offset?.[1]), y: from.y + Number(offset?.[2]) };
  const start = rectOf(element);
  const grabbed = await moveTo(from);
  const source = (await press(LEFT, 1)) && lineage(grabbed).find((at) => (at as HTMLElement).draggable);
  try {
    // Some libraries start a drag only once the button has been held for a while.
    await workEnded(step, LONGEST_HOLD_MS);
    const dataTransfer = new DataTransfer();
    if (source && (await fireDrag(source, "dragstart", dataTransfer))) {
      await dragNatively(step, source, destination, dataTransfer);
    } else await dragByPointer(step, from, destination, dropTarget !== undefined);
  } finally {
    await release(1);
  }
  // Lists move the item only when its drop animation ends.
  await rendered(step);
  await animationsEnded(element);
  const end = rectOf(element);
  if (document.hidden && start.x === end.x && start.y === end.y) {
    work.notes.add(`${describe(element)} has not moved: the page may need animation frames, which a hidden tab lacks`);
  }
  return undefined;
}

/** Libraries handle a move in the next animation frame, and render after it. */
async function rendered({ work }: Step): Promise<void> {
  await work.quiet();
  await nextFrame();
  await work.quiet();
}

async function dragByPointer(step: Step, from: Point, destination: () => Point, mayScroll: boolean): Promise<void> {
  // The item is lifted before anything scrolls, or the library would measure the pointer's way from the wrong place.
  if (mayScroll) {
    await moveTo({ x: from.x, y: from.y + LIFT_DISTANCE });
    await rendered(step);
  }
  const to = destination();
  for (const share of WAYPOINTS) {
    await moveTo({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
    await rendered(step);
  }
  // Some libraries read the pointer's place from an interval, and would miss the last move.
  await delay(REST_BEFORE_DROP_MS);
}

async function dragNatively(step: Step, source: Element, destination: () => Point, data: DataTransfer): Promise<void> {
  await cancelPress();
  await workEnded(step, LONGEST_HOLD_MS);
  await rendered(step);
  await fireDrag(source, "drag", data);
  const to = destination();
  setPointerPosition(to);
  const under = (): Element => elementAt(to) ?? document.body;
  const first = under();
  if (!(await dropOn(step, under, data))) step.work.notes.add(`${describe(first)} did not accept the drop`);
  await fireDrag(source, "dragend", data);
}

/** Makes no hit test, since what is being dragged may lie over the drop target. */
function centreAfterScrolling(dropTarget: Element, from: Point): Point {
  dropTarget.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = rectOf(dropTarget);
  // Sortable lists swap two items once the pointer is past the middle.
  const past = (middle: number, start: number): number => middle + Math.sign(Math.round(middle - start));
  return { x: past(x + width / 2, from.x), y: past(y + height / 2, from.y) };
}

function fireDrag(target: Element, type: string, dataTransfer: DataTransfer): Promise<boolean> {
  return fire(target, "DragEvent", type, { ...pointerState(target), dataTransfer });
}

/** False if the target takes no drops, which it says by leaving `dragover` uncancelled. */
async function dropOn(step: Step, under: () => Element, dataTransfer: DataTransfer): Promise<boolean> {
  let target: Element | undefined;
  let accepts = false;
  // The page may answer the first `dragover` by putting something else under the pointer, such as an overlay.
  for (let round = 0; round < 2; round++) {
    const left = target;
    target = under();
    if (target !== left) await fireDrag(target, "dragenter", dataTransfer);
    if (left && target !== left) await fireDrag(left, "dragleave", dataTransfer);
    accepts = !(await fireDrag(target, "dragover", dataTransfer));
    await rendered(step);
  }
  await fireDrag(target as Element, accepts ? "drop" : "dragleave", dataTransfer);
  return accepts;
}

function fileOf({ name, mime, base64 }: UploadedFile): File {
  return new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: mime });
}

/** A file input may be hidden, as most are behind a styled button. */
export async function upload(step: Step): Promise<undefined> {
  const { element, files, force } = step;
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(fileOf(file));
  const control = controlOf(element);
  const inner = (element.shadowRoot ?? element).querySelector("input[type=file]");
  const input = (control.matches("input[type=file]") ? control : inner) as HTMLInputElement | null;
  if (!input) {
    if (!force) setPointerPosition(await reach(element));
    if (await dropOn(step, () => element, dataTransfer)) return;
    throw new Error(`${describe(element)} is no file input and takes no dropped files. Name the input[type=file].`);
  }
  if (!force) requireEnabled(input);
  if (files.length > 1 && !input.multiple) throw new Error(`${describe(input)} takes one file. Name only one.`);
  input.files = dataTransfer.files;
  await fireInputAndChange(input);
}
