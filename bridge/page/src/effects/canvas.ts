// Drawing on a canvas, which leaves no mutation.

import { type Callback, liveCause } from "./causes";
import { prototypeOf, replaceProperty, type Undo } from "./patches";

const WEBGL = "clear drawArrays drawElements";
const DRAWING_METHODS = {
  CanvasRenderingContext2D: "clearRect drawImage fill fillRect fillText putImageData stroke strokeRect",
  WebGLRenderingContext: WEBGL,
  WebGL2RenderingContext: WEBGL,
};

/** Tells of each canvas on the page that the action draws on, once. */
export function watchDrawing(drawn: (canvas: Element) => void): Undo[] {
  if (!document.querySelector("canvas")) return [];
  const seen = new Set<unknown>();
  const handler: ProxyHandler<Callback> = {
    apply(draw, context: CanvasRenderingContext2D, args) {
      const result = Reflect.apply(draw, context, args);
      if (!seen.has(context) && liveCause() && context.canvas.isConnected) {
        seen.add(context);
        drawn(context.canvas);
      }
      return result;
    },
  };
  return Object.entries(DRAWING_METHODS).flatMap(([className, methods]) => {
    const prototype = prototypeOf(window, className);
    const present = methods.split(" ").filter((name) => prototype[name]);
    return present.map((name) =>
      replaceProperty(prototype, name, { value: new Proxy(prototype[name] as Callback, handler) }),
    );
  });
}
