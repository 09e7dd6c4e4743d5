// Turns what the user pointed at or drew into attachments. The code that draws the page and finds source lines loads
// from the hub, so an attachment that is made while the hub is away is completed when it is back.

import type { PickedElement, Picture } from "@wire/panel";
import { describe } from "../../dom/describe";
import { ownersOf } from "../../source/explain";
import type { Layer } from "../indicator/layer";
import { type Mark, paint, targetPointOf } from "./marks";
import { PickTargets } from "./pick-targets";
import { picked } from "./picked";
import { blankCanvas, drawPage, encode } from "./pictures";

const MARKS_DESCRIBED = 12;
const OFFLINE =
  "Tabwire is not connected. The page is added to the picture when it is back, unless you scroll or leave.";

export class Attachments {
  isOnline = false;
  private incomplete: (() => Promise<void>)[] = [];
  private completing: Promise<void> = Promise.resolve();

  constructor(
    private readonly layer: Layer,
    private readonly warn: (problem: string) => void,
  ) {}

  async element(element: Element): Promise<PickedElement> {
    const described = await picked(element);
    if (!this.isOnline) {
      this.incomplete.push(async () => {
        if (element.isConnected) described.owners = await ownersOf(element);
      });
    }
    return described;
  }

  area(area: DOMRect): Promise<Picture> {
    return this.picture("area", `${area.width}x${area.height} at ${area.x},${area.y} of the viewport`, area, []);
  }

  /** The sketch over the page, with the elements that its arrows and frames point at. */
  async sketch(marks: Mark[]): Promise<[Picture, Element[]]> {
    const described = marks.slice(0, MARKS_DESCRIBED);
    const pickTargets = new PickTargets(this.layer);
    const targets = described.map(targetPointOf).map((point) => point && pickTargets.at(point));
    const words = described.map(({ shape, text }, index) => {
      const target = targets[index];
      return text ? `text '${text}'` : target ? `${shape} on ${describe(target)}` : shape;
    });
    const viewport = new DOMRect(0, 0, innerWidth, innerHeight);
    const picture = await this.picture("sketch", [...new Set(words)].join(", "), viewport, marks);
    return [picture, targets.filter((target) => target !== undefined).filter((target) => !target.matches("html,body"))];
  }

  /** Tries once more to fill in what was missing. An attachment stays as it is if that fails. */
  complete(): Promise<void> {
    for (const step of this.incomplete.splice(0)) this.completing = this.completing.then(step).catch(() => {});
    return this.completing;
  }

  /** A picture whose page cannot be drawn keeps the user's marks, and says what it lacks. */
  private async picture(kind: Picture["kind"], caption: string, area: DOMRect, marks: Mark[]): Promise<Picture> {
    const finish = (canvas: HTMLCanvasElement, remark = ""): Picture => {
      paint(canvas, marks);
      return { kind, caption: remark + caption, data: encode(canvas) };
    };
    const view = currentView();
    try {
      return finish(await drawPage(area));
    } catch (error) {
      this.warn(this.isOnline ? (error as Error).message : OFFLINE);
      const picture = finish(blankCanvas(area), "(the page is not drawn) ");
      this.incomplete.push(async () => {
        if (view === currentView()) Object.assign(picture, finish(await drawPage(area), "(the page was drawn later) "));
      });
      return picture;
    }
  }
}

function currentView(): string {
  return [location.href, scrollX, scrollY, innerWidth, innerHeight].join();
}
