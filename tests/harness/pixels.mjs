// Compares a screenshot of Tabwire's with the browser's own.
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

export const decodePng = (bytes) => PNG.sync.read(bytes);

/** The share of pixels that differ, by pixelmatch's defaults, among those outside the boxes in `masked`. */
export function differingShare(first, second, masked = []) {
  const { width, height } = first;
  const data = Buffer.from(second.data);
  let compared = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = (y * width + x) * 4;
      const isMasked = masked.some(
        (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
      );
      if (isMasked) first.data.copy(data, at, at, at + 4);
      else compared++;
    }
  }
  return pixelmatch(first.data, data, undefined, width, height) / compared;
}

/** The image moved down and to the right, with what falls off put back at the other side. */
export function shifted({ width, height, data }, distance) {
  const cut = data.length - (distance * width + distance) * 4;
  return { width, height, data: Buffer.concat([data.subarray(cut), data.subarray(0, cut)]) };
}
