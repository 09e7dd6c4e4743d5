// Converts points between a frame's viewport and the tab's, through borders, padding, transforms and zoom.

import { hostOf, lineage, styleOf } from "./tree";

/** Maps the viewport of the element's frame to the tab's. */
export function viewportMatrix(element: Element): DOMMatrix {
  const frame = hostOf(element.ownerDocument);
  return frame ? viewportMatrix(frame).multiply(frameMatrix(frame)) : new DOMMatrix();
}

/** Maps a frame's viewport to the one that holds the frame. Perspective is approximated by a scale. */
export function frameMatrix(frame: Element): DOMMatrix {
  const { offsetWidth, offsetHeight, clientLeft, clientTop, clientWidth, contentWindow } = frame as HTMLIFrameElement;
  const { paddingLeft, paddingTop, paddingRight } = styleOf(frame);
  const [left = 0, top = 0, right = 0] = [paddingLeft, paddingTop, paddingRight].map(Number.parseFloat);
  const actual = transformRect(frame.getBoundingClientRect(), new DOMMatrix().scale(unreportedZoomOf(frame)));
  const borderBox = new DOMRect(0, 0, offsetWidth, offsetHeight);
  // The styles give the angles and proportions. The measured box gives the place and the size, so zoom too.
  const shape = rotationAndScaleOf(frame);
  const scaled = shape.scale(ratio(actual.width, transformRect(borderBox, shape).width));
  const unplaced = transformRect(borderBox, scaled);
  return new DOMMatrix()
    .translate(actual.x - unplaced.x, actual.y - unplaced.y)
    .multiply(scaled)
    .translate(clientLeft + left, clientTop + top)
    .scale(ratio(clientWidth - left - right, contentWindow?.innerWidth ?? 0));
}

/** The bounding box of the transformed rectangle. */
export function transformRect(rect: DOMRect, matrix: DOMMatrix): DOMRect {
  const { p1, p2, p3, p4 } = DOMQuad.fromRect(rect);
  return new DOMQuad(...[p1, p2, p3, p4].map((corner) => matrix.transformPoint(corner))).getBounds();
}

function rotationAndScaleOf(frame: Element): DOMMatrix {
  const product = new DOMMatrix();
  for (const at of lineage(frame)) {
    if (at.ownerDocument !== frame.ownerDocument) break;
    const { transform, rotate, scale } = styleOf(at);
    const [x = 1, y = x] = scale === "none" ? [] : scale.split(" ").map(Number);
    product.preMultiplySelf(new DOMMatrix(transform));
    product.preMultiplySelf(new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(x, y));
  }
  return new DOMMatrix([product.a, product.b, product.c, product.d, 0, 0]);
}

/** WebKit measures a zoomed element in its own pixels, and not in the viewport's. */
function unreportedZoomOf(frame: Element): number {
  if ("currentCSSZoom" in frame) return 1;
  const chain = lineage(frame).filter((at) => at.ownerDocument === (frame as Element).ownerDocument);
  return chain.reduce((zoom, at) => zoom * (Number(styleOf(at).zoom) || 1), 1);
}

/** Layout sizes are whole pixels, so a smaller difference is no scale. */
function ratio(size: number, base: number): number {
  return base && Math.abs(size - base) > 1 ? size / base : 1;
}
